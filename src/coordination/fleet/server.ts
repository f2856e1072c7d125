import type { RedisOptions } from 'ioredis';

/** Its message holds nothing of the URL, so it is safe to show. */
export class FleetError extends Error {
  override name = 'FleetError';
}

export type Server = Pick<RedisOptions, 'port' | 'db' | 'username' | 'password' | 'tls'> & { host: string };

const SCHEMES = /^(?:redis|valkey)(s?):$/;

/** Read here and not by ioredis, which takes any text for a host name and lets a query override its limits. */
export function parseServer(address: string): Server {
  const url = URL.canParse(address.trim()) ? new URL(address.trim()) : undefined;
  const scheme = url && SCHEMES.exec(url.protocol);
  if (!url?.hostname || !scheme || !/^\/?\d{0,5}$/.test(url.pathname) || url.search || url.hash) {
    throw new FleetError(
      'its URL is not valid. Write a redis: or rediss: URL with a host and no query, and percent-encode the password',
    );
  }
  const { unescape: decode } = process.getBuiltinModule('node:querystring');
  const host = url.hostname.replace(/^\[|\]$/g, '');
  return {
    host,
    port: Number(url.port || 6379),
    db: Number(url.pathname.slice(1)),
    username: decode(url.username) || undefined,
    password: decode(url.password) || undefined,
    // Hosted servers route by the name in the handshake, which may not be an IP address.
    tls: scheme[1] ? { servername: /^[\d.]+$|:/.test(host) ? undefined : host } : undefined,
  };
}
