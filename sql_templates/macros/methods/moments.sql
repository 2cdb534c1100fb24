{# What the constraint score reads: scales, levels, per-class sums, cross products and a sample.

   `features` is a list of {name, type, kind}. `columns` is a list of {feature, test, levels, centre, scale},
   each one encoded column: `feature` is a position in `features`, and `test` is one of
   value (the number itself), missing, among (one of `levels`) or other (none of `levels`). #}

{# Numbers too large to square count as missing. So do infinity and NaN, which compares as the largest. #}
{% macro moment_input(feature) %}
    {%- set too_large = '1e100' -%}
    {%- set value = warehouse_fs.quote(feature.name) -%}
    {%- if feature.kind == 'categorical' -%}
        {{ return(warehouse_fs.as_level(value, feature.type)) }}
    {%- endif -%}
    {%- set number = warehouse_fs.as_double(value, feature.type) -%}
    {%- if feature.type == 'integer' %}{{ return(number) }}{% endif -%}
    {{ return('CASE WHEN abs(%s) < %s THEN %s END' % (number, too_large, number)) }}
{% endmacro %}

{# A target or an ID as text, or NULL if the table has none or the row's is blank. #}
{% macro moment_key(column) %}
    {%- if not column %}{{ return(warehouse_fs.to_text('NULL')) }}{% endif -%}
    {%- set level = warehouse_fs.as_level(warehouse_fs.quote(column.name), column.type) -%}
    {{ return('CASE WHEN NOT ' ~ warehouse_fs.is_blank_text(level) ~ ' THEN ' ~ level ~ ' END') }}
{% endmacro %}

{# The rows that have a label, as they would follow FROM. #}
{% macro labelled_rows(relation, target) -%}
(SELECT * FROM {{ relation }} WHERE {{ warehouse_fs.moment_key(target) }} IS NOT NULL) AS labelled
{%- endmacro %}

{# The unlabelled rows and the classes: one class past the limit is enough to refuse the target. #}
{% macro class_sizes_query(relation, target) -%}
SELECT label, count(*) AS row_count
FROM (SELECT {{ warehouse_fs.moment_key(target) }} AS label FROM {{ relation }}) AS labels
GROUP BY label
ORDER BY label NULLS FIRST
LIMIT {{ warehouse_fs.most_classes() + 2 }}
{%- endmacro %}

{# One row, with three items for each feature: its count of numbers, their mean and their spread. #}
{% macro scales_query(relation, features) -%}
SELECT {% for feature in features %}
    count(v{{ loop.index0 }}) AS n{{ loop.index }}, avg(v{{ loop.index0 }}) AS mean{{ loop.index }},
    stddev_pop(v{{ loop.index0 }}) AS spread{{ loop.index }}{{ ',' if not loop.last }}
    {%- endfor %}
FROM ({{ warehouse_fs.moment_inputs_query(relation, features, none, none) }}) AS numbers
{%- endmacro %}

{# The `most` commonest levels of each feature, with the count of all its rows that hold a level. #}
{% macro common_levels_query(relation, features, most) -%}
{%- set inputs = '(%s) AS inputs' % warehouse_fs.moment_inputs_query(relation, features, none, none) -%}
WITH wfs_cells AS (
    {{ warehouse_fs.unpivoted(inputs, warehouse_fs.numbered('v', features | length), []) }}
),
wfs_levels AS (
    SELECT place, cell, count(*) AS row_count FROM wfs_cells WHERE cell IS NOT NULL GROUP BY place, cell
),
wfs_ranked AS (
    SELECT *, sum(row_count) OVER (PARTITION BY place) AS present,
        row_number() OVER (PARTITION BY place ORDER BY row_count DESC, cell) AS standing
    FROM wfs_levels
)
SELECT place - 1 AS place, cell AS level, row_count, CAST(present AS bigint) AS present
FROM wfs_ranked
WHERE standing <= {{ most }}
ORDER BY place, standing
{%- endmacro %}

{# Each row's label and id, and its features as v0, v1, ... #}
{% macro moment_inputs_query(relation, features, target, id) -%}
{%- set values = {'label': warehouse_fs.moment_key(target), 'id': warehouse_fs.moment_key(id)} -%}
{%- for feature in features -%}
    {%- do values.update({'v%d' % loop.index0: warehouse_fs.moment_input(feature)}) -%}
{%- endfor -%}
{{ warehouse_fs.renamed(values, relation) }}
{%- endmacro %}

{# Rows of `moment_inputs_query` with the encoded columns x0, x1, ... in place of the features.
   A missing number lies at the mean. #}
{% macro scaled_rows_query(inputs, columns) -%}
{%- set wfs = warehouse_fs -%}
SELECT label, id
    {%- for column in columns %},
    {%- set value = 'v' ~ column.feature %}
    {% if column.test == 'value' -%}
    coalesce(({{ value }} - {{ wfs.number(column.centre) }}) / {{ wfs.number(column.scale) }}, 0)
    {%- elif column.test == 'missing' -%}
    CASE WHEN {{ value }} IS NULL THEN {{ wfs.number(1 / column.scale) }} ELSE 0 END
    {%- else -%}
    CASE WHEN {{ 'NOT ' if column.test == 'other' }}({{ wfs.is_among(value, column.levels) }})
        THEN {{ wfs.number(1 / column.scale) }} ELSE 0 END
    {%- endif %} AS x{{ loop.index0 }}
    {%- endfor %}
FROM ({{ inputs }}) AS inputs
{%- endmacro %}

{# A repeatable sample with its own share of each label in `shares`, where the label none stands for
   unlabelled rows. Every row whose id is a `listed_id` of the relation `ids` is in it too.
   `inputs` has `width` features. #}
{% macro sample_by_label(inputs, width, shares, ids) -%}
{%- set wfs = warehouse_fs -%}
{%- set share -%}
    CASE
        {%- for label, share in shares.items() %}
        WHEN label {{ 'IS NULL' if label is none else '= ' ~ wfs.text(label) }} THEN {{ wfs.number(share) }}
        {%- endfor %}
    END
{%- endset -%}
{%- if shares.values() | min >= 1 -%}
{{ inputs }}
{%- else -%}
SELECT population.*
FROM ({{ wfs.keyed_rows(inputs, ['label', 'id'] + wfs.numbered('v', width)) }}) AS population
{%- if ids %}
LEFT JOIN {{ ids }} AS listed ON population.id = listed.listed_id
{%- endif %}
WHERE {{ 'listed.listed_id IS NOT NULL OR ' if ids else '' }}{{ wfs.is_sampled(share) }}
{%- endif -%}
{%- endmacro %}

{# Listed pairs: two ids, the kind of link and, if there is a fourth column, a weight. #}
{% macro listed_pairs_query(relation, columns, most) -%}
{%- set wfs = warehouse_fs -%}
{{ wfs.renamed({
    'first_id': wfs.moment_key(columns[0]), 'second_id': wfs.moment_key(columns[1]),
    'link': wfs.moment_key(columns[2]),
    'weight': wfs.moment_input(columns[3]) if columns | length > 3 else wfs.number(1),
}, relation) }}
LIMIT {{ most }}
{%- endmacro %}

{# The labelled rows of `scaled_rows_query`, once for each column.
   The statements below then grow with the columns, not with their square. #}
{% macro labelled_cells(scaled, width) -%}
{%- set names = warehouse_fs.numbered('x', width) -%}
{%- set labelled = '(SELECT * FROM (%s) AS scaled WHERE label IS NOT NULL) AS labelled' % scaled -%}
{{ warehouse_fs.unpivoted(labelled, names, ['label'] + names) }}
{%- endmacro %}

{% macro class_sums_query(scaled, width) -%}
SELECT label, place, count(*) AS row_count, sum(cell) AS sums, sum(cell * cell) AS squares
FROM ({{ warehouse_fs.labelled_cells(scaled, width) }}) AS cells
GROUP BY label, place
ORDER BY label, place
{%- endmacro %}

{# A square matrix, less the rows of columns that are 0 throughout.
   Most cells of an encoded text column are 0, and add nothing. #}
{% macro cross_products_query(scaled, width) -%}
SELECT place - 1 AS place
    {%- for place in range(width) %}, sum(cell * x{{ place }}) AS p{{ place }}{% endfor %}
FROM ({{ warehouse_fs.labelled_cells(scaled, width) }}) AS cells
WHERE cell <> 0
GROUP BY cells.place
{%- endmacro %}
