import { mount } from '../parts/mount.ts';
import { RunPage } from './run-page.tsx';

mount(RunPage);
