import { wordsOf } from '../../tables';

/** Built-in functions that change nothing. Any other may write, as `setval` does, and syntax cannot show it. */
const NAMES = `abs acos age any any_value all array ascii asin atan atan2 avg bit_and bit_length bit_or bool_and bool_or btrim
  cardinality cast cbrt ceil ceiling char char_length character_length chr clock_timestamp coalesce col_description concat
  concat_ws convert convert_from convert_tz corr cos count count_if cume_dist curdate curtime database date datediff datetime
  dateadd day dayname dayofweek decode degrees dense_rank div encode every exists exp extract field find_in_set first_value floor
  format format_type from_unixtime gen_random_uuid generate_series generate_subscripts getdate glob greatest group_concat
  grouping hex hour if ifnull iif initcap instr isnull julianday justify_interval lag last_day last_value lead least left len
  length ln locate log log10 log2 lower lpad ltrim max md5 median min minute mod mode month monthname now nth_value ntile
  nullif num_nonnulls num_nulls obj_description octet_length overlay percent_rank percentile_cont percentile_disc pi position
  pow power printf quarter quote radians rand random rank repeat replace reverse right round row row_number row_to_json rpad
  rtrim schema second session_user sha1 sha2 sha256 sign similarity sin some split_part sqlite_version sqrt starts_with std
  str_to_date strftime strpos substr substring substring_index sum sysdate tan time timediff timestamp timestampdiff timezone
  total translate trim trunc truncate typeof unhex unicode unix_timestamp unixepoch unnest upper user variance version week
  weekday width_bucket year yearweek localtime localtimestamp plainto_tsquery pg_typeof pg_size_pretty pg_backend_pid
  pg_blocking_pids pg_is_in_recovery pg_postmaster_start_time pg_table_is_visible pg_encoding_to_char`;

const FAMILIES =
  /^(?:jsonb?_|array_|string_|regexp_|date_|time_|to_|make_|current_|stddev|var_|covar_|regr_|quote_|ts_|inet_|has_\w+_privilege$|pg_get_|pg_stat_get_|pg_\w+_size$|pragma_(?:table|index|foreign_key)_|st_(?:as|distance|x$|y$|within|contains|intersects|area))/;

export function onlyReads(name: string): boolean {
  const bare = name.toLowerCase().replace(/^pg_catalog\./, '');
  return wordsOf(NAMES).has(bare) || (FAMILIES.test(bare) && !bare.includes('.'));
}
