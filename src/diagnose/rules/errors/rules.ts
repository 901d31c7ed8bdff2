import type { Rule } from '../../rule.ts';
import { apiServerError } from './api-server-error.ts';
import { cloudErrorRule } from './cloud-error.ts';
import { errorInMessage } from './error-in-message.ts';
import { forbidden } from './forbidden.ts';
import { hostError } from './host-error.ts';
import { hostShortage } from './host-shortage.ts';
import { missingObject } from './missing-object.ts';
import { missingVariableRule } from './missing-variable.ts';
import { providerImage } from './provider-image.ts';
import { refusedEviction } from './refused-eviction.ts';
import { failedDiscovery, unservedKind } from './unserved-api.ts';
import { webhookError } from './webhook-error.ts';

export const ERROR_RULES: readonly Rule[] = [
  errorInMessage,
  webhookError,
  providerImage,
  cloudErrorRule,
  forbidden,
  hostError,
  hostShortage,
  missingObject,
  missingVariableRule,
  apiServerError,
  unservedKind,
  failedDiscovery,
  refusedEviction,
];
