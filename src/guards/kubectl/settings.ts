import { mode, section } from '../../config/fields.ts';

export const kubectlSettings = section({ mode }, 'Mutations of clusters that are not local.');
