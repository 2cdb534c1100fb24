{# How a table's values sit in saved bins. A column is {name, sql_type, type, cuts, levels, special}. #}

{# A row for each of `columns` that has values, by its `place` from 1. It counts the `cells` looked at, those
   `present`, the `numbers` and those in the `first_bin` and the `last_bin`, the `words` among numbers and
   the `spelt` ones that hold digits, and the `unseen` levels. `example` is a word or an unseen level.
   `rows` limits the look to the first ones. A long table names its features in `name_column`. #}
{% macro misfits_query(relation, columns, rows=none, name_column=none, features=[]) -%}
{%- set wfs = warehouse_fs -%}
{%- set rules, listed, names = [], [], [] -%}
{%- for column in columns -%}
    {%- set cuts = column.cuts or ['inf'] -%}
    {%- do names.append(wfs.quote(column.name)) -%}
    {%- do rules.append([loop.index, wfs.text(features[loop.index0] if features else ''),
        column.cuts is not none, wfs.number(cuts[0]), wfs.number(cuts[-1])]) -%}
    {%- if column.levels %}{% do listed.append([loop.index, wfs.text_array(column.levels)]) %}{% endif -%}
{%- endfor -%}
{%- set listed = listed or [[0, wfs.text_array([])]] -%}
{%- set levels = '(%s) AS saved' % wfs.literal_rows(['place', 'levels'], listed) -%}
WITH wfs_rows AS (
    SELECT {{ wfs.listed(names | unique | list + ([wfs.quote(name_column)] if name_column else [])) }}
    FROM {{ relation }}{{ ' LIMIT %d' % rows if rows else '' }}
),
wfs_rules AS (
    {{ wfs.literal_rows(['place', 'feature', 'is_cut', 'first_cut', 'last_cut'], rules) }}
),
wfs_levels AS (
    SELECT DISTINCT place, {{ wfs.nullable(wfs.flag_in_lower_case('level')) }} AS level
    FROM ({{ wfs.unnested(levels, 'levels', 'level', ['place']) }}) AS listed
),
wfs_cells AS (
    {{ wfs.long_misfit_cells(columns[0], name_column) if name_column else wfs.misfit_cells(columns) }}
),
wfs_read AS (
    SELECT c.place AS place, cells, c.level AS level, first_cut, last_cut,
        CASE WHEN is_cut THEN coalesce(number, {{ wfs.parsed('c.level') }}) END AS number,
        is_cut AND NOT {{ wfs.is_blank_text('c.level') }} AS has_text,
        NOT is_cut AND c.level IS NOT NULL AND s.level IS NULL AS is_unseen
    FROM wfs_cells c
    JOIN wfs_rules r ON c.place = r.place
    LEFT JOIN wfs_levels s ON c.place = s.place AND {{ wfs.flag_in_lower_case('c.level') }} = s.level
)
{%- set is_word = 'has_text AND number IS NULL' %}
SELECT place,
    {%- for name, condition in {
        'cells': 'true', 'present': 'level IS NOT NULL', 'numbers': 'number IS NOT NULL',
        'first_bin': 'number <= first_cut', 'last_bin': 'number > last_cut', 'unseen': 'is_unseen',
        'words': is_word, 'spelt': is_word ~ ' AND ' ~ wfs.matches('level', '[0-9]'),
    }.items() %}
    CAST(sum(CASE WHEN {{ condition }} THEN r.cells ELSE 0 END) AS bigint) AS {{ name }},
    {%- endfor %}
    min(CASE WHEN is_unseen OR {{ is_word }} THEN level END) AS example
FROM wfs_read r
GROUP BY place
{%- endmacro %}

{% macro flag_in_lower_case(level) -%}
    CASE WHEN lower({{ level }}) IN ('true', 'false', 'yes', 'no')
        THEN lower({{ level }}) ELSE {{ level }} END
{%- endmacro %}

{# Each cell's `place`, and its `level` or its `number`. `cells` is how many the row stands for. #}
{% macro misfit_cells(columns) -%}
    {%- set wfs = warehouse_fs -%}
    {%- set levels, numbers, branches = {}, {}, [] -%}
    {%- for column in columns -%}
        {%- set value = wfs.quote(column.name) -%}
        {%- if column.cuts is none or column.type == 'text' -%}
            {%- set written = wfs.as_written(value, column.sql_type) -%}
            {%- do levels.update({loop.index: wfs.as_level(written, column.type)}) -%}
        {%- else -%}
            {%- do numbers.update({loop.index: wfs.unless_special(value, column)}) -%}
        {%- endif -%}
    {%- endfor -%}
    {%- for values, level, number, end in [
        (levels, 'cell', wfs.to_double('NULL'),
            'count(*) AS cells FROM (%s) AS texts GROUP BY position, cell'),
        (numbers, wfs.to_text('NULL'), wfs.cleaned('cell'), '1 AS cells FROM (%s) AS amounts'),
    ] if values -%}
    {{ '' if loop.first else '\n    UNION ALL ' -}}
    SELECT {{ wfs.element(wfs.array(values | list), 'position') }} AS place,
        {{ level }} AS level, {{ number }} AS number,
        {%- set names = wfs.numbered('v', values | length) %}
        {%- set read = {} %}
        {%- for value in values.values() %}{% do read.update({names[loop.index0]: value}) %}{% endfor %}
        {{ end % wfs.unpivoted('(%s) AS cells' % wfs.renamed(read, 'wfs_rows'), names, [], 'position') }}
    {%- endfor -%}
{%- endmacro %}

{% macro unless_special(value, column) %}
    {%- set double = warehouse_fs.as_double(value, column.type) -%}
    {%- set tests = [] -%}
    {%- for special in column.special -%}
        {%- do tests.append(warehouse_fs.equals_special(double, special, column.sql_type)) -%}
    {%- endfor -%}
    {{ return('CASE WHEN NOT (%s) THEN %s END' % (tests | join(' OR '), double) if tests else double) }}
{% endmacro %}

{% macro long_misfit_cells(column, name_column) -%}
    {%- set wfs = warehouse_fs -%}
    {%- set read = {'given_name': wfs.quote(name_column), 'given_value': wfs.quote(column.name)} -%}
    SELECT place, level, number, cells
    FROM (
        SELECT {{ wfs.to_text('given_name') }} AS name,
            {{ wfs.as_level('given_value', column.type) }} AS level,
            {{ wfs.to_double('NULL') if column.type == 'text'
                else wfs.as_number('given_value', column.type) }}
                AS number, count(*) AS cells
        FROM ({{ wfs.renamed(read, 'wfs_rows') }}) AS given
        GROUP BY given_name, given_value
    ) AS named
    JOIN wfs_rules ON name = feature
{%- endmacro %}
