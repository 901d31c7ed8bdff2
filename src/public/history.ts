export { InputError } from '../sources/input-error.ts';
