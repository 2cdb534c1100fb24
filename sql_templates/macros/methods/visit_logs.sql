{# Visits that are the rows of a log. visits.sql explains the layout. #}

{# The log, under names of our own. A raw log's row is one visit. #}
{% macro log_rows(layout) -%}
    {%- set wfs, log = warehouse_fs, layout.log -%}
    {{ wfs.renamed({
        'user_key': wfs.visit_key(layout, wfs.quote(log.id.name), log.id.type),
        'name': wfs.as_level(wfs.quote(log.group.name), log.group.type),
        'number': wfs.as_number(wfs.quote(log.frequency.name), log.frequency.type)
            if log.frequency else wfs.number(1),
    }, log.relation) }}
{%- endmacro %}

{% macro log_groups_query(layout, most) -%}
SELECT name, count(*) AS log_rows,
    count(CASE WHEN number BETWEEN 0 AND {{ warehouse_fs.largest_frequency() }} THEN NULL ELSE 1 END)
        AS invalid_rows
FROM ({{ warehouse_fs.log_rows(layout) }}) AS log
GROUP BY name LIMIT {{ most }}
{%- endmacro %}

{# The log's rows for `users`, who are told apart by their column `by`;
   or those of one of several `parts` of them. #}
{% macro joined_log(layout, users, by='user_key', part=0, parts=1) -%}
    SELECT {{ warehouse_fs.broadcast('g') }}u.{{ by }} AS visitor, u.clicked AS clicked,
        g.feature AS feature, l.number AS number
    FROM ({{ warehouse_fs.log_rows(layout) }}) AS l
    JOIN ({{ users }}) AS u ON l.user_key = u.user_key
    JOIN {{ layout.log.numbering }} AS g ON l.name = g.name
    {%- if parts > 1 %}
    WHERE hash(l.user_key) % {{ parts }} = {{ part }}
    {%- endif %}
{%- endmacro %}

{# How many users each group reaches, and in how many rows, among one of several `parts` of the users.
   They are counted by class and frequency, which is rounded up to keep the result small. #}
{% macro log_reach_query(layout, part, parts) -%}
{%- set wfs, most_exact = warehouse_fs, 32 -%}
SELECT feature, clicked, frequency, CAST(count(CASE WHEN frequency > 0 THEN 1 END) AS bigint) AS users,
    CAST(sum(log_rows) AS bigint) AS log_rows
FROM (
    SELECT feature, clicked, log_rows,
        CASE WHEN number > {{ most_exact }} THEN power(2, ceil({{ wfs.log2('number') }}))
            ELSE ceil(number) END AS frequency
    FROM (
        SELECT feature, clicked, sum(abs(number)) AS number, count(*) AS log_rows
        FROM ({{ wfs.joined_log(layout, wfs.visit_users(layout), part=part, parts=parts) }}) AS visits
        GROUP BY visitor, clicked, feature
    ) AS cells
) AS rounded
GROUP BY feature, clicked, frequency
{%- endmacro %}

{# Rounding each sum to a float hides the order in which it was added up. #}
{% macro log_cells_query(layout, sample) -%}
SELECT visitor, feature, {{ warehouse_fs.to_double(warehouse_fs.cast_to('sum(number)', 'float')) }}
        AS number,
    {{ warehouse_fs.to_text('NULL') }} AS level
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
