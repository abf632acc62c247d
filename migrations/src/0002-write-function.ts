import { script } from "./script.ts";

/**
 * Stores what a batch of findings comes to, in one round trip and one transaction. Each argument is a JSON list of
 * rows, or null. Bodies come apart, one a line, so that they are neither escaped nor parsed.
 * It returns the id of the last event that it added.
 *
 * Advisory lock (1685219686, 1) keeps writers apart from pruning and rebuilding. Lock 2 is held from the numbering of
 * events until the commit, so that their ids follow commit order.
 */
export const writeFunction = script(`
create function driftline_write(
  _marks json, _snapshots json, _entries json, _audited_writes json, _heads json, _applications json, _gaps json,
  _changes json, _replaced_episodes json, _episodes json, _attributions json, _events json,
  _snapshot_bodies text, _entry_bodies text, _event_bodies text
) returns bigint language plpgsql
-- Plans are made once, perhaps while the tables are empty, and must suit large ones.
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_hashjoin = off set enable_mergejoin = off
set enable_bitmapscan = off set jit = off
as $$
declare
  touched bigint;
  last_event bigint;
begin
  perform pg_advisory_xact_lock_shared(1685219686, 1);

  if _marks is not null then
    update partitions p
    set revision = p.revision + 1, epoch = m.epoch, sequence = m.sequence,
        last_id = m.last_id, last_at = m.last_at, heard_at = m.heard_at,
        restating_since = m.restating_since, audited_at = m.audited_at,
        confirmed_at = case when m.heard_at is distinct from p.heard_at then now() else p.confirmed_at end
    from json_populate_recordset(null::partitions, _marks) m
    where p.number = m.number and p.revision = m.revision;
    get diagnostics touched = row_count;
    if touched <> json_array_length(_marks) then
      raise serialization_failure using message = 'another writer has moved the mark';
    end if;
  end if;

  if _snapshots is not null then
    insert into snapshots
    select hash, octet_length(line), line
    from rows from (json_to_recordset(_snapshots) as (hash text), string_to_table(_snapshot_bodies, chr(10))) as s(hash, line)
    on conflict do nothing;
  end if;

  if _entries is not null then
    insert into entries
    select id, at, ends, subject, kind, snapshot, line
    from rows from (json_populate_recordset(null::entries, _entries), string_to_table(_entry_bodies, chr(10)))
      as e(id, at, ends, subject, kind, snapshot, body, line);
  end if;

  if _audited_writes is not null then
    insert into audited_writes (subject, at, audit_id, body)
    select subject, at, audit_id, body from json_populate_recordset(null::audited_writes, _audited_writes)
    on conflict do nothing;
  end if;

  if _heads is not null then
    insert into heads select * from json_populate_recordset(null::heads, _heads)
    on conflict (subject) do update
    set parent = excluded.parent, entry = excluded.entry, ended_at = excluded.ended_at,
        fingerprint = excluded.fingerprint, sort_key = excluded.sort_key;
  end if;

  if _applications is not null then
    insert into applications select * from json_populate_recordset(null::applications, _applications)
    on conflict (subject) do update
    set entry = excluded.entry, sync = excluded.sync, drift_since = excluded.drift_since, counts = excluded.counts;
  end if;

  if _gaps is not null then
    insert into gaps select * from json_populate_recordset(null::gaps, _gaps)
    on conflict (id) do update set entry = excluded.entry, ended_at = excluded.ended_at;
  end if;

  if _changes is not null then
    insert into changes select * from json_populate_recordset(null::changes, _changes);
  end if;

  if _replaced_episodes is not null then
    delete from episodes where id = any (array(select json_array_elements_text(_replaced_episodes)::bigint));
  end if;

  if _episodes is not null then
    insert into episodes
    select id, at, closed_at, entry, version, ordinal, cluster, application, kind, namespace, name, status, manager,
           (select a.user_name from attributions a where a.version = e.version), drift_group
    from json_populate_recordset(null::episodes, _episodes) e;
  end if;

  if _attributions is not null then
    with stated as (
      insert into attributions select * from json_populate_recordset(null::attributions, _attributions)
      on conflict (version) do update set entry = excluded.entry, user_name = excluded.user_name
      returning version, user_name
    ), named as (
      update changes c set user_name = s.user_name from stated s where c.id = s.version
    )
    update episodes e set user_name = s.user_name from stated s where e.version = s.version;
  end if;

  if _events is not null then
    perform pg_advisory_xact_lock(1685219686, 2);
    with added as (
      insert into events
      select (select coalesce(max(id), 0) from events) + e.id, e.at, e.line
      from rows from (json_populate_recordset(null::events, _events), string_to_table(_event_bodies, chr(10)))
        as e(id, at, body, line)
      returning id
    )
    select max(id) into last_event from added;
    perform pg_notify('driftline_events', last_event::text);
  end if;

  return last_event;
end $$;
`);
