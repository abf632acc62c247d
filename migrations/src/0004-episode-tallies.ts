import { script } from "./script.ts";

/** Adds these episodes to the tallies, or takes them off. */
function tally(episodes: string, sign: string): string {
  return `
  insert into episode_tallies as tally
  select span, time - time % span, ${sign} * sum(opened), ${sign} * sum(closed)
  from ${episodes}, lateral (values (at, 1, 0), (closed_at, 0, 1)) moment(time, opened, closed),
       (values (3600000), (60000), (1000)) spans(span)
  where ordinal = 0 and time is not null
  group by 1, 2
  on conflict (span, at) do update set opened = tally.opened + excluded.opened, closed = tally.closed + excluded.closed`;
}

/**
 * How many episodes opened and closed in each hour, minute and second, so that a timeline need not count them.
 * An episode's times change only by its rows being deleted and inserted, so those two keep the tallies. An update does not.
 */
export const episodeTallies = script(`
create table episode_tallies (
  span integer not null,
  at bigint not null,  -- a multiple of the span
  opened integer not null,
  closed integer not null,
  primary key (span, at)
) with (fillfactor = 85);

create function driftline_tally() returns trigger language plpgsql as $$
begin
  ${tally("touched", "tg_argv[0]::integer")};
  return null;
end $$;

create trigger tally_added after insert on episodes
referencing new table as touched for each statement execute function driftline_tally('1');
create trigger tally_removed after delete on episodes
referencing old table as touched for each statement execute function driftline_tally('-1');

${tally("episodes", "1")};
`);
