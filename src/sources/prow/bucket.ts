import { isRefusal, sendWithCredentials, tokenFromCommand } from '../http/credentials.ts';
import type { Http } from '../http/http.ts';
import { createHttp, jsonOf } from '../http/http.ts';
import { HttpError, statusOf } from '../http/retry.ts';
import type { OpenOptions } from '../source.ts';

const GOOGLE_STORAGE = 'https://storage.googleapis.com';

export type StoredObject = { name: string; size: string; generation?: string; contentEncoding?: string };
export type Page = { items?: StoredObject[]; prefixes?: string[]; nextPageToken?: string };
export type ListQuery = Partial<
  Record<'prefix' | 'delimiter' | 'startOffset' | 'endOffset' | 'pageToken' | 'fields', string>
>;

/** Google Cloud Storage, through its JSON API. */
export type Storage = {
  endpoint: string;
  send: Http['send'];
  list(bucket: string, query: ListQuery): Promise<Page>;
  mediaUrl(bucket: string, name: string): string;
  /** Whether a request has needed a token so far. */
  isPrivate(): boolean;
};

export async function findGoogleToken(env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const given = env.GOOGLE_OAUTH_ACCESS_TOKEN || env.CLOUDSDK_AUTH_ACCESS_TOKEN;
  if (given) return given.trim();
  // gcloud's sign-in belongs to Google, not to an emulator.
  if (env.STORAGE_EMULATOR_HOST) return undefined;
  const account = env.GOOGLE_APPLICATION_CREDENTIALS ? ['application-default'] : [];
  const withoutMetadataServer = { ...env, CLOUDSDK_CORE_CHECK_GCE_METADATA: 'false', NO_GCE_CHECK: 'true' };
  return tokenFromCommand(['gcloud', 'auth', ...account, 'print-access-token'], withoutMetadataServer);
}

export function openStorage(options: OpenOptions): Storage {
  const { env = process.env } = options;
  const host = env.STORAGE_EMULATOR_HOST || GOOGLE_STORAGE;
  const endpoint = new URL(host.includes('://') ? host : `http://${host}`).origin;
  let isPrivate = false;
  const findAuthorization = async (): Promise<string | undefined> => {
    isPrivate = true;
    const token = await findGoogleToken(env);
    return token && `Bearer ${token}`;
  };
  const signed = sendWithCredentials(createHttp(options), ({ origin }) => origin === endpoint, findAuthorization);
  const send: Http['send'] = (url, request, consume) =>
    signed(url, request, consume).catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
      const advice = 'run `gcloud auth login` with an account that may read it, or set GOOGLE_OAUTH_ACCESS_TOKEN';
      throw new HttpError(`the bucket is private; ${advice}`, statusOf(error));
    });

  const list = (bucket: string, query: ListQuery): Promise<Page> => {
    const given = Object.entries({ ...query, prettyPrint: 'false' }).filter(([, value]) => value);
    const url = `${endpoint}/storage/v1/b/${bucket}/o?${new URLSearchParams(given)}`;
    return send(url, {}, jsonOf<Page>).catch((error: unknown) => {
      throw statusOf(error) === 404 ? new HttpError(`there is no bucket ${bucket}; check the link`, 404) : error;
    });
  };
  const mediaUrl = (bucket: string, name: string): string =>
    `${endpoint}/storage/v1/b/${bucket}/o/${encodeURIComponent(name)}?alt=media`;
  return { endpoint, send, list, mediaUrl, isPrivate: () => isPrivate };
}

export const encodePath = (path: string): string => path.split('/').map(encodeURIComponent).join('/');
