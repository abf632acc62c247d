/** A URL's host as sockets and certificates name it: an IPv6 address has no brackets. */
export function hostOf({ hostname }: { readonly hostname: string }): string {
  return hostname.replace(/^\[|\]$/g, "");
}
