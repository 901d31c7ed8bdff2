import { mount } from '../parts/mount.ts';
import { Dashboard } from './dashboard.tsx';

mount(Dashboard);
