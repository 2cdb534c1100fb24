{# Who visited which group how often, for group selection. Runs on DuckDB and Spark.

   A layout says where the visits are:
     job      the table of users and their target (see job.sql). With a log, its one column is the users' id.
     log      none for a wide table; else its relation, its columns `id`, `group` and `frequency` (or none),
              and `numbering`, a table of each group's `name` and number (`feature`)
     columns  for a wide table, each group's number (`feature`), its `value` column and its `flag` column (or none) #}

{# The labelled users. Each row of a wide table is one. #}
{% macro visit_users(layout) -%}
    {%- set job = layout.job -%}
    SELECT {{ warehouse_fs.visit_key(layout, 'x1', job.columns[0].type) if layout.log
              else warehouse_fs.spell('row_number() OVER () - 1', 'monotonically_increasing_id()') }} AS user_key,
        {{ warehouse_fs.class_label(job) }} = {{ warehouse_fs.text(job.event) }} AS clicked, labelled.*
    FROM ({{ warehouse_fs.source_rows(job) }}) AS labelled
{%- endmacro %}

{# Ids of different types are compared as text, in which 7 and 7.0 read the same. #}
{% macro visit_key(layout, value, type) %}
    {{ return(value if type == layout.log.id.type == layout.job.columns[0].type == 'integer' else warehouse_fs.as_level(value, type)) }}
{% endmacro %}

{% macro visit_users_query(layout) -%}
SELECT count(*) AS users, count(CASE WHEN clicked THEN 1 END) AS clicks, count(*) - count(user_key) AS without_id
FROM ({{ warehouse_fs.visit_users(layout) }}) AS users
{%- endmacro %}

{% macro repeated_ids_query(layout) -%}
SELECT user_key, count(*) OVER () AS repeated
FROM ({{ warehouse_fs.visit_users(layout) }}) AS users
GROUP BY user_key HAVING count(*) > 1
ORDER BY user_key LIMIT 3
{%- endmacro %}

{# The log, under names of our own. A raw log's row is one visit. #}
{% macro log_rows(layout) -%}
    {%- set log = layout.log -%}
    SELECT {{ warehouse_fs.visit_key(layout, warehouse_fs.quote(log.id.name), log.id.type) }} AS user_key,
        {{ warehouse_fs.as_level(warehouse_fs.quote(log.group.name), log.group.type) }} AS name,
        {{ warehouse_fs.as_number(warehouse_fs.quote(log.frequency.name), log.frequency.type) if log.frequency else warehouse_fs.number(1) }} AS number
    FROM {{ log.relation }}
{%- endmacro %}

{% macro log_groups_query(layout, most) -%}
SELECT name, count(*) AS log_rows, count(CASE WHEN number BETWEEN 0 AND 1e30 THEN NULL ELSE 1 END) AS invalid_rows
FROM ({{ warehouse_fs.log_rows(layout) }}) AS log
GROUP BY name LIMIT {{ most }}
{%- endmacro %}

{# The visits of `users`, who are told apart by their column `by`: visitor, feature, and a number or a level.
   A log may have several rows for one user and group. `part` is (index, count), to take one share of a log's users. #}
{% macro visit_rows(layout, users, by='user_key', part=none) -%}
    {%- if layout.log -%}
    SELECT {{ warehouse_fs.broadcast('g') }}u.{{ by }} AS visitor, g.feature, l.number, CAST(NULL AS string) AS level
    FROM ({{ warehouse_fs.log_rows(layout) }}) AS l
    JOIN ({{ users }}) AS u ON l.user_key = u.user_key
    JOIN {{ layout.log.numbering }} AS g ON l.name = g.name
    {%- if part and part[1] > 1 %}
    WHERE hash(l.user_key) % {{ part[1] }} = {{ part[0] }}
    {%- endif %}
    {%- else -%}
    {%- set cells = [] -%}
    {%- for column in layout.columns %}{% do cells.append(warehouse_fs.wide_cell(column)) %}{% endfor -%}
    SELECT * FROM (
        SELECT {{ by }} AS visitor, {{ warehouse_fs.spell('unnest(%s, recursive := true)', 'inline(%s)') % warehouse_fs.array(cells) }}
        FROM ({{ users }}) AS u
    ) AS cells
    WHERE number <> 0 OR level IS NOT NULL
    {%- endif -%}
{%- endmacro %}

{# One group's cell in a row of a wide table. A raised flag with no frequency counts as one visit. #}
{% macro wide_cell(column) %}
    {%- set value, number, level = column.value, 'CAST(NULL AS double)', 'CAST(NULL AS string)' -%}
    {%- if value and value.has_levels %}{% set level = warehouse_fs.as_level(value.alias, value.type) -%}
    {%- elif value %}{% set number = warehouse_fs.as_number(value.alias, value.type) %}{% endif -%}
    {%- if column.flag -%}
        {%- set number = 'coalesce(nullif({0}, 0), CASE WHEN {1} = 1 THEN 1 END)'.format(number, warehouse_fs.as_number(column.flag.alias, column.flag.type)) -%}
    {%- endif -%}
    {{ return(warehouse_fs.spell("{{'feature': {0}, 'number': {1}, 'level': {2}}}", "named_struct('feature', {0}, 'number', {1}, 'level', {2})")
        .format(column.feature, number, level)) }}
{% endmacro %}

{# The same, with one row for each user and group. Rounding a sum to a float hides the order of adding. #}
{% macro visit_cells(layout, rows) -%}
    {%- if layout.log -%}
    SELECT visitor, feature, CAST(CAST(sum(number) AS float) AS double) AS number, CAST(NULL AS string) AS level, count(*) AS log_rows
    FROM ({{ rows }}) AS visits
    GROUP BY visitor, feature
    {%- else -%}
    SELECT *, 1 AS log_rows FROM ({{ rows }}) AS visits
    {%- endif -%}
{%- endmacro %}

{# How many users each group reaches, and in how many rows. #}
{% macro visit_reach_query(layout, part) -%}
SELECT feature, count(CASE WHEN number = 0 THEN NULL ELSE 1 END) AS users, CAST(sum(log_rows) AS bigint) AS log_rows
FROM ({{ warehouse_fs.visit_cells(layout, warehouse_fs.visit_rows(layout, warehouse_fs.visit_users(layout), part=part)) }}) AS cells
GROUP BY feature
{%- endmacro %}

{# About this share of the users of each class, numbered from 0. Drawing by the id's MD5 gives the same users
   on both engines and in any row order. #}
{% macro visit_sample_query(layout, share_of_clicked, share_of_others) -%}
SELECT CAST(row_number() OVER (ORDER BY user_key) - 1 AS int) AS place, *
FROM ({{ warehouse_fs.visit_users(layout) }}) AS users
WHERE CASE WHEN clicked THEN {{ warehouse_fs.is_drawn(share_of_clicked) }} ELSE {{ warehouse_fs.is_drawn(share_of_others) }} END
{%- endmacro %}

{% macro is_drawn(share) %}
    {{ return('true' if share >= 1 else "md5(CAST(user_key AS string)) < '%012x'" % (share * 16 ** 12) | int) }}
{% endmacro %}

{% macro sampled_users_query(sample) -%}
SELECT clicked, CAST(weight AS double) AS weight FROM {{ sample }} ORDER BY place
{%- endmacro %}

{% macro sampled_cells_query(layout, sample) -%}
SELECT visitor, feature, number, level
FROM ({{ warehouse_fs.visit_cells(layout, warehouse_fs.visit_rows(layout, 'SELECT * FROM ' ~ sample, by='place')) }}) AS cells
WHERE number <> 0 OR level IS NOT NULL
{%- endmacro %}

{# Each cell's frequency and bin. For a level, both are its rank by size; the rarest levels share the last. #}
{% macro binned_visits_query(cells, bins, most_levels) -%}
WITH wfs_values AS (
    SELECT feature, number, CAST(count(*) AS double) AS row_count, 1 AS spellings, 0 AS words, 1 AS share
    FROM {{ cells }} WHERE level IS NULL
    GROUP BY feature, number
),
{{ warehouse_fs.cut_steps('wfs_cuts', 'wfs_values', bins) }},
wfs_ranks AS (
    SELECT feature, level, least(row_number() OVER (PARTITION BY feature ORDER BY count(*) DESC, level), {{ most_levels }}) AS place
    FROM {{ cells }} WHERE level IS NOT NULL
    GROUP BY feature, level
)
SELECT visitor, CAST(feature AS int) AS feature, CAST(greatest(least(number, 1e30), -1e30) AS float) AS frequency,
    CAST({{ warehouse_fs.bin_position('number', 'cuts', 2 * bins - 1) }} AS smallint) AS bin
FROM {{ cells }} JOIN wfs_cuts USING (feature)
UNION ALL
SELECT visitor, CAST(feature AS int), CAST(place AS float), CAST(place AS smallint)
FROM {{ cells }} JOIN wfs_ranks USING (feature, level)
{%- endmacro %}

{# How many users visit any group, and how many visit one of those in `kept`, a table of numbers. #}
{% macro visitors_query(layout, kept) -%}
SELECT count(*) AS of_any, count(kept_feature) AS of_kept
FROM (
    SELECT {{ warehouse_fs.broadcast('k') }}visitor, max(k.feature) AS kept_feature
    FROM ({{ warehouse_fs.visit_rows(layout, warehouse_fs.visit_users(layout)) }}) AS v
    LEFT JOIN {{ kept }} AS k ON v.feature = k.feature
    WHERE number <> 0 OR level IS NOT NULL
    GROUP BY visitor
) AS visitors
{%- endmacro %}
