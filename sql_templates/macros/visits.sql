{# Who visited which group how often, for group selection. Runs on DuckDB and Spark.

   A layout says where the visits are:
     job      the table of users and their target (see job.sql). With a log, its one column is the users' id.
     log      none for a wide table; else its relation, its columns `id`, `group` and `frequency` (or none),
              and `numbering`, a table of each group's `name` and number (`feature`)
     columns  for a wide table, each group's number (`feature`), its `value` column and its `flag` column (or none)

   Each of the two has a query for reach, for a sample's cells and for visitors, with the same result columns. #}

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

{# About this share of the users of each class, numbered from 0. Drawing by the id's MD5 gives the same users
   on both engines and in any row order. #}
{% macro visit_sample_query(layout, share_of_clicked, share_of_others) -%}
SELECT CAST(row_number() OVER (ORDER BY user_key) - 1 AS int) AS visitor, *
FROM ({{ warehouse_fs.visit_users(layout) }}) AS users
WHERE CASE WHEN clicked THEN {{ warehouse_fs.is_drawn(share_of_clicked) }} ELSE {{ warehouse_fs.is_drawn(share_of_others) }} END
{%- endmacro %}

{% macro is_drawn(share) %}
    {{ return('true' if share >= 1 else "md5(CAST(user_key AS string)) < '%012x'" % (share * 16 ** 12) | int) }}
{% endmacro %}

{% macro sampled_users_query(sample) -%}
SELECT clicked, CAST(weight AS double) AS weight FROM {{ sample }} ORDER BY visitor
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


{# ---- A log ---- #}

{# The log, under names of our own. A raw log's row is one visit. #}
{% macro log_rows(layout) -%}
    {%- set log = layout.log -%}
    SELECT {{ warehouse_fs.visit_key(layout, warehouse_fs.quote(log.id.name), log.id.type) }} AS user_key,
        {{ warehouse_fs.as_level(warehouse_fs.quote(log.group.name), log.group.type) }} AS name,
        {{ warehouse_fs.as_number(warehouse_fs.quote(log.frequency.name), log.frequency.type) if log.frequency else warehouse_fs.number(1) }} AS number
    FROM {{ log.relation }}
{%- endmacro %}

{# How many values a column surely has, in fixed memory: a third of an estimate that is seldom off by a third. #}
{% macro fewest_values_query(relation, name) -%}
SELECT approx_count_distinct({{ warehouse_fs.quote(name) }}) / 3 AS fewest FROM {{ relation }}
{%- endmacro %}

{% macro log_groups_query(layout, most) -%}
SELECT name, count(*) AS log_rows, count(CASE WHEN number BETWEEN 0 AND 1e30 THEN NULL ELSE 1 END) AS invalid_rows
FROM ({{ warehouse_fs.log_rows(layout) }}) AS log
GROUP BY name LIMIT {{ most }}
{%- endmacro %}

{# The log's rows for `users`, who are told apart by their column `by`; or those of one of several `parts` of them. #}
{% macro joined_log(layout, users, by='user_key', part=0, parts=1) -%}
    SELECT {{ warehouse_fs.broadcast('g') }}u.{{ by }} AS visitor, g.feature, l.number
    FROM ({{ warehouse_fs.log_rows(layout) }}) AS l
    JOIN ({{ users }}) AS u ON l.user_key = u.user_key
    JOIN {{ layout.log.numbering }} AS g ON l.name = g.name
    {%- if parts > 1 %}
    WHERE hash(l.user_key) % {{ parts }} = {{ part }}
    {%- endif %}
{%- endmacro %}

{# How many users each group reaches, and in how many rows, among one of several `parts` of the users. #}
{% macro log_reach_query(layout, part, parts) -%}
SELECT feature, count(CASE WHEN number > 0 THEN 1 END) AS users, CAST(sum(log_rows) AS bigint) AS log_rows
FROM (
    SELECT feature, sum(abs(number)) AS number, count(*) AS log_rows
    FROM ({{ warehouse_fs.joined_log(layout, warehouse_fs.visit_users(layout), part=part, parts=parts) }}) AS visits
    GROUP BY visitor, feature
) AS cells
GROUP BY feature
{%- endmacro %}

{# Rounding each sum to a float hides the order in which it was added up. #}
{% macro log_cells_query(layout, sample) -%}
SELECT visitor, feature, CAST(CAST(sum(number) AS float) AS double) AS number, CAST(NULL AS string) AS level
FROM ({{ warehouse_fs.joined_log(layout, 'SELECT * FROM ' ~ sample, by='visitor') }}) AS visits
GROUP BY visitor, feature HAVING sum(visits.number) <> 0
{%- endmacro %}

{# How many users visit any group, and how many visit one of those numbered in `kept`. #}
{% macro log_visitors_query(layout, kept) -%}
SELECT count(*) AS of_any, count(is_kept) AS of_kept
FROM (
    SELECT max(CASE WHEN feature IN ({{ kept | join(', ') or 'NULL' }}) THEN 1 END) AS is_kept
    FROM ({{ warehouse_fs.joined_log(layout, warehouse_fs.visit_users(layout)) }}) AS visits
    WHERE number <> 0
    GROUP BY visitor
) AS visitors
{%- endmacro %}


{# ---- A wide table. Unpivoting is slow, so only the sample is unpivoted. ---- #}

{# DuckDB's planning of aggregates, and of UNPIVOT, grows with the square of the columns. #}
{% macro wide_batches(columns, size) %}
    {{ return(columns | batch(warehouse_fs.spell(size, columns | length)) | list) }}
{% endmacro %}

{# The ways in which a user can be in a group, each as (condition, level or number).
   A raised flag with no frequency counts as one visit. #}
{% macro wide_cases(column) %}
    {%- set value, flag = column.value, column.flag -%}
    {%- if not value %}{{ return([('false', warehouse_fs.number(0))]) }}{% endif -%}
    {%- if value.has_levels -%}
        {%- set level = warehouse_fs.as_level(value.alias, value.type) -%}
        {{ return([(level ~ ' IS NOT NULL', level)]) }}
    {%- endif -%}
    {%- set number = warehouse_fs.as_double(value.alias, value.type) -%}
    {%- set by_value = [('%s NOT IN (0, %s)' % (number, warehouse_fs.number('nan')), number)] -%}
    {{ return(by_value + [(warehouse_fs.as_double(flag.alias, flag.type) ~ ' = 1', warehouse_fs.number(1))] if flag else by_value) }}
{% endmacro %}

{# For each of the groups, whether a user is in it: true, or else false or NULL. #}
{% macro wide_tests(columns) %}
    {%- set tests = [] -%}
    {%- for column in columns %}{% do tests.append(warehouse_fs.wide_cases(column) | map('first') | join(' OR ')) %}{% endfor -%}
    {{ return(tests) }}
{% endmacro %}

{% macro wide_reach_query(layout, part, parts) -%}
{%- for columns in warehouse_fs.wide_batches(layout.columns, 400) %}
{%- set read = (columns | map(attribute='value') | list + columns | map(attribute='flag') | list) | select | unique(attribute='alias') %}
{{ 'UNION ALL ' if not loop.first }}SELECT CAST(substr(name, 2) AS int) AS feature, users, users AS log_rows
FROM (
    SELECT {% for test in warehouse_fs.wide_tests(columns) %}count(CASE WHEN {{ test }} THEN 1 END) AS g{{ columns[loop.index0].feature }}{{ ', ' if not loop.last }}{% endfor %}
    FROM ({{ warehouse_fs.source_rows(dict(layout.job, columns=read | list)) }}) AS users
) UNPIVOT (users FOR name IN (g{{ columns | join(', g', attribute='feature') }}))
{%- endfor %}
{%- endmacro %}

{% macro wide_cells_query(layout, sample) -%}
{%- for has_levels, alike in layout.columns | groupby('value.has_levels', default=false) %}
{{ 'UNION ALL' if not loop.first }}
{%- for columns in warehouse_fs.wide_batches(alike, 100) %}
{{ 'UNION ALL ' if not loop.first }}SELECT visitor, CAST(substr(name, 2) AS int) AS feature,
    {{ 'CAST(NULL AS double) AS number, cell AS level' if has_levels else 'cell AS number, CAST(NULL AS string) AS level' }}
FROM (
    SELECT visitor
        {%- for column in columns %},
        CASE WHEN {{ warehouse_fs.wide_cases(column) | map('join', ' THEN ') | join(' WHEN ') }} END AS g{{ column.feature }}
        {%- endfor %}
    FROM {{ sample }}
) UNPIVOT (cell FOR name IN (g{{ columns | join(', g', attribute='feature') }}))
{%- endfor %}
{%- endfor %}
{%- endmacro %}

{% macro wide_visitors_query(layout, kept) -%}
SELECT {% for name, columns in [('of_any', layout.columns), ('of_kept', layout.columns | selectattr('feature', 'in', kept))] %}
    count(CASE WHEN greatest({{ (['false', 'false'] + warehouse_fs.wide_tests(columns)) | join(', ') }}) THEN 1 END) AS {{ name }}{{ ',' if not loop.last }}
    {%- endfor %}
FROM ({{ warehouse_fs.source_rows(layout.job) }}) AS users
{%- endmacro %}
