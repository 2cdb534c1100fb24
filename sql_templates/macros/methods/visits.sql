{# Who visited which group how often, for group selection.

   A layout says where the visits are:
     job      the table of users and their target (see job.sql). With a log, its one column is the users' id.
     log      none for a wide table; else its relation, its columns `id`, `group` and `frequency` (or none),
              and `numbering`, a table of each group's `name` and number (`feature`)
     columns  for a wide table, each group's number (`feature`), its `value` column and its `flag` column;
              either may be none

   visit_logs.sql and visit_columns.sql each answer these three, with the same result columns. #}

{% macro visit_reach_query(layout, part, parts) -%}
{{ warehouse_fs.log_reach_query(layout, part, parts)
    if layout.log else warehouse_fs.wide_reach_query(layout) }}
{%- endmacro %}

{% macro visit_cells_query(layout, sample) -%}
{{ (warehouse_fs.log_cells_query if layout.log else warehouse_fs.wide_cells_query)(layout, sample) }}
{%- endmacro %}

{% macro visitors_query(layout, kept) -%}
{{ (warehouse_fs.log_visitors_query if layout.log else warehouse_fs.wide_visitors_query)(layout, kept) }}
{%- endmacro %}

{# Frequencies are pulled as floats, whose range ends not far above this. #}
{% macro largest_frequency() %}1e30{% endmacro %}

{# The labelled users. Each row of a wide table is one. #}
{% macro visit_users(layout) -%}
    {%- set wfs, job = warehouse_fs, layout.job -%}
    {%- set names = job.columns | map(attribute='alias') | list + wfs.row_columns(job) -%}
    {%- set key = wfs.visit_key(layout, 'x1', job.columns[0].type) if layout.log else wfs.row_key(names) -%}
    SELECT {{ key }} AS user_key,
        {{ wfs.cast_to(wfs.class_label(job) ~ ' = ' ~ wfs.text(job.event), 'boolean') }} AS clicked, keyed.*
    FROM ({{ wfs.source_rows(job) }}) AS keyed
{%- endmacro %}

{# Ids of different types are compared as text, in which 7 and 7.0 read the same.
   Beside numbers, so does 007. #}
{% macro visit_key(layout, value, type) %}
    {%- set types = [layout.log.id.type, layout.job.columns[0].type] -%}
    {%- if types == ['integer', 'integer'] %}{{ return(value) }}{% endif -%}
    {%- set level = warehouse_fs.as_level(value, type) -%}
    {%- if type != 'text' or types == ['text', 'text'] %}{{ return(level) }}{% endif -%}
    {{ return("regexp_replace(%s, '^0+([0-9]+)$', '%s')" % (level, warehouse_fs.first_group())) }}
{% endmacro %}

{% macro visit_users_query(layout) -%}
SELECT count(*) AS users, count(CASE WHEN clicked THEN 1 END) AS clicks
    {%- if layout.log %}, count(*) - count(user_key) AS without_id{% endif %}
FROM ({{ warehouse_fs.visit_users(layout) }}) AS users
{%- endmacro %}

{% macro repeated_ids_query(layout) -%}
{%- set most_shown = 3 -%}
SELECT user_key, count(*) OVER () AS repeated
FROM ({{ warehouse_fs.visit_users(layout) }}) AS users
GROUP BY user_key HAVING count(*) > 1
ORDER BY user_key LIMIT {{ most_shown }}
{%- endmacro %}

{# About this share of the users of each class, numbered from 0. Drawing by the id's MD5 gives the same users
   on every engine and in any row order. #}
{% macro visit_sample_query(layout, share_of_clicked, share_of_others) -%}
SELECT CAST(row_number() OVER (ORDER BY user_key) - 1 AS int) AS visitor, *
FROM ({{ warehouse_fs.visit_users(layout) }}) AS users
WHERE CASE WHEN clicked THEN {{ warehouse_fs.is_drawn(share_of_clicked) }}
    ELSE {{ warehouse_fs.is_drawn(share_of_others) }} END
{%- endmacro %}

{% macro is_drawn(share) %}
    {%- set places = 12 -%}
    {%- set digits = '%0*x' % (places, (share * 16 ** places) | int) -%}
    {%- set drawn = warehouse_fs.md5_digits(warehouse_fs.to_text('user_key')) -%}
    {{ return('true' if share >= 1 else "%s < '%s'" % (warehouse_fs.to_text(drawn), digits)) }}
{% endmacro %}

{% macro sampled_users_query(job, sample) -%}
SELECT {{ warehouse_fs.text_hash(warehouse_fs.to_text('user_key')) }} AS fingerprint, clicked,
    {{ 'weight' if job.weight else warehouse_fs.number(1) }} AS weight
FROM {{ sample }}
ORDER BY visitor
{%- endmacro %}

{# For the local engine: each cell's frequency and bin. For a level, both are its rank by size; the rarest
   levels share the last. #}
{% macro binned_visits_query(cells, bins, most_levels) -%}
{%- set largest = warehouse_fs.largest_frequency() -%}
WITH wfs_values AS (
    SELECT feature, number, {{ warehouse_fs.to_double('count(*)') }} AS value_rows
    FROM {{ cells }} WHERE level IS NULL
    GROUP BY feature, number
),
{{ warehouse_fs.cut_steps('wfs_marked', 'wfs_values', bins) }},
wfs_cuts AS (
    SELECT feature, {{ warehouse_fs.sorted_array('cut') }} AS cuts FROM wfs_marked GROUP BY feature
),
wfs_ranks AS (
    SELECT feature, level,
        least(row_number() OVER (PARTITION BY feature ORDER BY count(*) DESC, level),
            {{ most_levels }}) AS place
    FROM {{ cells }} WHERE level IS NOT NULL
    GROUP BY feature, level
)
SELECT CAST(visitor AS int) AS visitor, CAST(feature AS int) AS feature,
    CAST(greatest(least(number, {{ largest }}), -{{ largest }}) AS float) AS frequency,
    CAST({{ warehouse_fs.bin_position('number', 'cuts', 2 * bins - 1) }} AS smallint) AS bin
FROM {{ cells }} JOIN wfs_cuts USING (feature)
UNION ALL
SELECT CAST(visitor AS int), CAST(feature AS int), CAST(place AS float), CAST(place AS smallint)
FROM {{ cells }} JOIN wfs_ranks USING (feature, level)
{%- endmacro %}
