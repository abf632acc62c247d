import { useMutation } from "@tanstack/react-query";
import type { ReactNode, SyntheticEvent } from "react";
import { get, hasStatus } from "../api/client.ts";
import { queryClient, SESSION_KEY } from "../api/queries.ts";
import { readToken, storeToken } from "../api/token.ts";
import { useTitle } from "../ui/page.tsx";

const REFUSED = "The server did not accept that token.";

async function signIn(form: FormData): Promise<void> {
  const token = String(form.get("token")).trim();
  if (!/^[!-~]+$/.test(token)) throw new Error("A token has no spaces, and only ASCII characters.");
  const session = await get("/session", {}, { headers: { authorization: `Bearer ${token}` } }).catch((error) => {
    throw hasStatus(error, 401) ? new Error(REFUSED) : error;
  });
  if (!session.identity) throw new Error(REFUSED);
  storeToken(token, { remember: form.has("remember") });
  // What an earlier token could see may be more than this one may.
  queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== "/session" });
  queryClient.setQueryData(SESSION_KEY, session);
}

export function SignIn(): ReactNode {
  useTitle("Sign in");
  const { mutate, error, isPending } = useMutation({ networkMode: "always", mutationFn: signIn });
  function submit(event: SyntheticEvent<HTMLFormElement>): void {
    event.preventDefault();
    mutate(new FormData(event.currentTarget));
  }
  return (
    <form className="card sign-in" onSubmit={submit}>
      <h1>Sign in</h1>
      <p className="muted">
        {readToken() ? "Your token is no longer accepted. Enter a new one." : "This server needs an access token."}
      </p>
      <label className="field">
        <span>Token</span>
        {/* biome-ignore lint/a11y/noAutofocus: the form is all that the page holds */}
        <input name="token" type="password" autoComplete="current-password" required autoFocus />
      </label>
      <label className="toggle">
        <input name="remember" type="checkbox" />
        Stay signed in on this browser
      </label>
      {error && (
        <p className="tone-drift" role="alert">
          {error.message}
        </p>
      )}
      <button type="submit" className="button primary" aria-busy={isPending}>
        Sign in
      </button>
    </form>
  );
}
