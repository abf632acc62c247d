import { script } from "./script.ts";

/**
 * Compacts the next few entries of one partition that are older than the horizon, and returns how many it passed.
 * Each entry removes the earlier ones on its subject, and itself if it ends the subject. What remains is the state at
 * the horizon, and all that came after. Attributions outlive their versions, and are pruned apart.
 */
export const pruneFunction = script(`
create function driftline_prune(_partition integer, _horizon bigint, _limit integer) returns integer language plpgsql
set enable_seqscan = off set enable_hashjoin = off set enable_mergejoin = off set jit = off
as $$
declare
  after_id bigint;
  passed bigint[];
  removed bigint[];
  hashes text[];
begin
  perform pg_advisory_xact_lock(1685219686, 1);

  select greatest(pruned_id, number * 100000000000) into after_id from partitions where number = _partition;
  -- A partition's times never go back, so its old entries come first.
  select array_agg(id order by id) into passed
  from (
    select id, at from entries where id > after_id and id < (_partition + 1) * 100000000000 order by id limit _limit
  ) next
  where at < _horizon;
  if passed is null then
    return 0;
  end if;

  with latest as (
    select distinct on (subject) subject, at, id, ends from entries where id = any (passed) order by subject, id desc
  ), deleted as (
    delete from entries e using latest l
    where e.subject = l.subject and e.at <= l.at and (e.id < l.id or (e.id = l.id and l.ends))
    returning e.id, e.subject, e.kind, e.ends, e.snapshot
  ), gone_heads as (
    delete from heads h using deleted d where d.ends and h.subject = d.subject and h.entry = d.id
  ), gone_applications as (
    delete from applications a using deleted d where d.ends and a.subject = d.subject and a.entry = d.id
  )
  select array_agg(substr(subject, 2)::bigint) filter (where ends and kind in ('episode', 'gap')),
         array_agg(snapshot) filter (where snapshot is not null)
  into removed, hashes
  from deleted;

  delete from episodes where id = any (removed);
  delete from gaps where id = any (removed);
  delete from changes where id = any (passed);
  delete from snapshots s where hash = any (hashes) and not exists (select from entries e where e.snapshot = s.hash);
  update partitions set pruned_id = passed[cardinality(passed)] where number = _partition;
  return cardinality(passed);
end $$;
`);
