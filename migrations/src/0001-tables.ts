import { script } from "./script.ts";

/**
 * Times are milliseconds since 1970. A `body` is JSON kept as text, since jsonb refuses NUL and lone surrogates.
 * A name in a column of its own is a search key, cut short where it is too long or odd; the body has it whole.
 */
export const tables = script(`
-- What cannot be made anew ------------------------------------------------------------------------------------------

create table partitions (
  number integer primary key generated always as identity,
  cluster text collate "C" not null unique,
  name_json text not null,
  revision bigint not null default 0,  -- a writer whose digest is of another revision is refused
  epoch bigint not null default 0,     -- with sequence, the last batch of findings that was applied
  sequence bigint not null default 0,
  last_id bigint not null default 0,
  last_at bigint not null default 0,
  heard_at bigint,        -- when the cluster was last known to be in sight
  confirmed_at timestamptz,  -- when heard_at last moved, by this server's clock
  restating_since bigint, -- heard_at as it was when a restatement began, until that is through
  audited_at bigint,      -- the time of the latest audited write
  pruned_id bigint not null default 0
);

-- The record. It is append-only, and each entry states the whole of one subject: the latest up to a time is its state.
create table entries (
  id bigint primary key,  -- the partition's number times 10^11, plus a count
  at bigint not null,
  ends boolean not null,  -- the subject is over
  subject text collate "C" not null,
  kind text not null,
  snapshot text collate "C",
  body text not null
);
create index entries_by_subject on entries (subject, at, id);
create index entries_by_snapshot on entries (snapshot) where snapshot is not null;

create table snapshots (
  hash text collate "C" primary key,
  size integer not null,
  body text not null
);
do $$ begin
  alter table entries alter body set compression lz4;  -- several times as fast as the default
  alter table snapshots alter body set compression lz4;
exception when feature_not_supported then null;
end $$;

-- Writes that the audit log told of, kept for a day while they may yet be joined to a change.
create table audited_writes (
  subject text collate "C" not null,
  at bigint not null,
  audit_id text collate "C" not null,
  body text not null,
  stored_at timestamptz not null default now(),
  primary key (subject, at, audit_id)
);
create index audited_writes_by_age on audited_writes (stored_at);

create table events (
  id bigint primary key,
  at bigint not null,
  body text not null
);

create table event_cursors (
  consumer text primary key,
  event bigint not null
);

create table retention (
  horizon bigint not null  -- history before this may have been pruned
);
insert into retention values (0);

-- Projections, which 'driftline admin rebuild' makes anew from the record ---------------------------------------------

-- The latest entry on each object, and on each resource of an application.
create table heads (
  subject text collate "C" primary key,
  parent text collate "C" not null,
  entry bigint not null,
  first_at bigint not null,
  ended_at bigint not null,  -- 2^53 - 1 while it lasts
  fingerprint text not null,
  sort_key text collate "C"
) with (fillfactor = 85);
create index heads_by_parent on heads (parent, ended_at, first_at);

create table applications (
  subject text collate "C" primary key,
  cluster text collate "C" not null,
  name text collate "C" not null,
  entry bigint not null,
  sync text,  -- null once it is removed
  drift_since bigint,
  counts integer[] not null
) with (fillfactor = 70);
create index applications_by_name on applications (cluster, name);

create table gaps (
  id bigint primary key,
  cluster text collate "C" not null,
  entry bigint not null,
  started_at bigint not null,
  ended_at bigint
);
create index gaps_by_time on gaps (started_at, id);
create index gaps_by_cluster on gaps (cluster, started_at, id);

-- One row for each application of the changed object, or one with '' if it has none.
create table changes (
  id bigint not null,
  at bigint not null,
  cluster text collate "C" not null,
  application text collate "C" not null,
  kind text collate "C" not null,
  namespace text collate "C" not null,
  name text collate "C" not null,
  manager text collate "C",
  user_name text collate "C",
  primary key (id, application)
);
create index changes_by_time on changes (at, id);
create index changes_by_cluster on changes (cluster, at, id);
create index changes_by_application on changes (application, at, id);
create index changes_by_kind on changes (kind, at, id);
create index changes_by_namespace on changes (namespace, at, id);
create index changes_by_name on changes (name, at, id);
create index changes_by_manager on changes (manager, at, id) where manager is not null;
create index changes_by_user on changes (user_name, at, id) where user_name is not null;

-- One row for each manager, version and group among an episode's differences. Row 0 is always there.
create table episodes (
  id bigint not null,
  at bigint not null,  -- when it opened
  closed_at bigint,
  entry bigint not null,
  version bigint,  -- of the object, that brought the difference
  ordinal integer not null,
  cluster text collate "C" not null,
  application text collate "C" not null,
  kind text collate "C" not null,
  namespace text collate "C" not null,
  name text collate "C" not null,
  status text not null,
  manager text collate "C",
  user_name text collate "C",
  drift_group text collate "C",  -- only while it is open
  primary key (id, ordinal)
);
create index episodes_by_time on episodes (at, id);
create index episodes_open on episodes (at, id) where closed_at is null;
create index episodes_by_end on episodes (closed_at) include (at, ordinal) where closed_at is not null;
create index episodes_by_cluster on episodes (cluster, at, id);
create index episodes_by_application on episodes (application, at, id);
create index episodes_by_kind on episodes (kind, at, id);
create index episodes_by_namespace on episodes (namespace, at, id);
create index episodes_by_name on episodes (name, at, id);
create index episodes_by_status on episodes (status, at, id) where status <> 'Modified';
create index episodes_by_manager on episodes (manager, at, id) where manager is not null;
create index episodes_by_user on episodes (user_name, at, id) where user_name is not null;
create index episodes_by_version on episodes (version) where version is not null;
create index episodes_by_group on episodes (drift_group, at, id) where drift_group is not null;

-- Who made each version of an object.
create table attributions (
  version bigint primary key,
  entry bigint not null,
  at bigint not null,
  user_name text collate "C"
);
`);
