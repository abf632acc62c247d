import type { Acknowledgement, Episode } from "@driftline/api";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, type SyntheticEvent, useState } from "react";
import { send } from "../api/client.ts";
import { DAY, HOUR } from "../format/time.ts";
import { useMayAcknowledge } from "../session/session.ts";
import { Icon } from "../ui/icon.tsx";
import { Alert } from "../ui/states.tsx";
import { Moment } from "../ui/time.tsx";

const PERIODS = [
  { label: "1 hour", ms: HOUR },
  { label: "1 day", ms: DAY },
  { label: "7 days", ms: 7 * DAY },
  { label: "30 days", ms: 30 * DAY },
];

/** Shows that a drift is known, or offers to say so. */
export function AcknowledgementPanel({ episode }: { readonly episode: Episode }): ReactNode {
  const mayAcknowledge = useMayAcknowledge();
  if (episode.acknowledgement) return <Acknowledged acknowledgement={episode.acknowledgement} />;
  return mayAcknowledge && <AcknowledgeForm episode={episode.id} />;
}

/** The page's only writes. They change Driftline's alerts, and nothing in a cluster. The episodes are then read again. */
function useWrite(method: "POST" | "DELETE", path = "") {
  const cache = useQueryClient();
  return useMutation({
    mutationFn(body: Pick<Acknowledgement, "episode" | "reason" | "until"> | undefined) {
      const json = body && { headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
      return send(`/api/v1/acknowledgements${path}`, { method, ...json });
    },
    onSuccess: () => cache.invalidateQueries({ queryKey: ["/drifts"] }),
  });
}

function Acknowledged({ acknowledgement }: { readonly acknowledgement: Acknowledgement }): ReactNode {
  const { id, by, until, reason } = acknowledgement;
  const mayWithdraw = useMayAcknowledge();
  const { mutate, error, isPending } = useWrite("DELETE", `/${id}`);
  return (
    <div className="acknowledgement acknowledged">
      <p>
        <Icon name="muted" /> <strong>Acknowledged</strong> by <bdi>{by}</bdi> until <Moment time={until} />:{" "}
        <bdi>{reason}</bdi>
      </p>
      {error && <Alert>{error.message}</Alert>}
      {mayWithdraw && (
        <button type="button" className="button small" aria-busy={isPending} onClick={() => mutate(undefined)}>
          Withdraw
        </button>
      )}
    </div>
  );
}

function AcknowledgeForm({ episode }: { readonly episode: string }): ReactNode {
  const [open, setOpen] = useState(false);
  const { mutate, error, isPending } = useWrite("POST");

  function submit(event: SyntheticEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const until = new Date(Date.now() + Number(form.get("period"))).toISOString();
    mutate({ episode, reason: String(form.get("reason")), until });
  }

  if (!open) {
    return (
      <button type="button" className="button small" onClick={() => setOpen(true)}>
        <Icon name="muted" /> Acknowledge
      </button>
    );
  }
  return (
    <form className="acknowledgement" onSubmit={submit}>
      <label className="field">
        <span>Why may it stay? It alerts no one until the time is up or it changes again.</span>
        {/* biome-ignore lint/a11y/noAutofocus: the button that had the focus is gone */}
        <input name="reason" required autoFocus />
      </label>
      <select name="period" aria-label="For how long" defaultValue={DAY}>
        {PERIODS.map(({ label, ms }) => (
          <option key={ms} value={ms}>
            For {label}
          </option>
        ))}
      </select>
      <button type="submit" className="button primary" aria-busy={isPending}>
        Acknowledge
      </button>
      <button type="button" className="button" onClick={() => setOpen(false)}>
        Cancel
      </button>
      {error && <Alert>{error.message}</Alert>}
    </form>
  );
}
