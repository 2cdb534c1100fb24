{# The result of `check`: awkward cases as literal rows, and whether an engine gives the known answers. #}

{# Each column's type, the values that its rows take in turn, and its known kind, bins, missing and gain. #}
{% macro check_columns() %}
    {{ return({
        'special_doubles': ('double', ['nan', none, 0.0, -0.0, 'inf', '-inf', 1.5],
            'numeric', 5, 12, 0.009404410823),
        'close_doubles': ('double', [0.1, 0.10000000000000002, 1e-300, 1e300, 2.5],
            'numeric', 5, 0, 0.012564470993),
        'doubles_to_cut': ('double', range(40) | list,
            'numeric', 10, 0, 0.828608310085),
        'large_integers': ('bigint', [-100, 0, 2000000000, 3000000000, none],
            'numeric', 5, 8, 0.012564470993),
        'numbers_as_text': ('string', ['1', '1.0', ' 2 ', '1e3', 'inf', '1e999', ''],
            'numeric', 5, 5, 0.008461026472),
        'codes_as_text': ('string', ['1', '1_000', '1d', '0x10', '01'],
            'categorical', 5, 0, 0.012564470993),
        'line_breaks': ('string', ['1', '2', '1\n'],
            'categorical', 3, 0, 0.001816470854),
        'tabs': ('string', ['1', '2', '\t'],
            'categorical', 3, 0, 0.001816470854),
        'case_and_quotes': ('string', ['a', 'A', 'a ', "'", '\\', '', none],
            'categorical', 7, 5, 0.009404410823),
        'flags': ('boolean', [true, false, none],
            'categorical', 3, 13, 0.001816470854),
        'dates': ('date', ['1969-12-31', '2024-02-29', none],
            'temporal', 3, 13, 0.001816470854),
    }) }}
{% endmacro %}

{# Conditions that must be true. #}
{% macro check_conditions() %}
    {%- set wfs = warehouse_fs -%}
    {%- set sunday = "CAST('2024-03-03' AS date)" -%}
    {{ return({
        'order_of_text': '%s < %s' % (wfs.to_text("'B'"), wfs.to_text("'a'")),
        'whole_double_as_text': wfs.as_level(wfs.number(12), 'float') ~ " = '12'",
        'fraction_as_text': wfs.as_level(wfs.number(12.5), 'float') ~ " = '12.5'",
        'percentages': wfs.percent(wfs.number(0.12)) ~ " = '12.0'",
        'past_an_array': wfs.element(wfs.number_array([1]), 2) ~ ' IS NULL',
        'start_of_week': wfs.date_text(wfs.period_start(sunday, 'week')) ~ " = '2024-02-26'",
        'start_of_month': wfs.date_text(wfs.period_start(sunday, 'month')) ~ " = '2024-03-01'",
        'seconds_of_date': wfs.epoch_seconds(sunday, 'date') ~ ' = 1709424000',
    }) }}
{% endmacro %}

{# Forty rows, of which the first thirteen are events. #}
{% macro check_rows() %}
    {%- set wfs, all_rows, events = warehouse_fs, 40, 13 -%}
    {%- set rows = [] -%}
    {%- for place in range(all_rows) -%}
        {%- set row = [wfs.text('yes' if place < events else 'no')] -%}
        {%- for type, values in wfs.check_columns().values() | map('batch', 2) | map('first') -%}
            {%- do row.append(wfs.check_literal(values[place % values | length], type)) -%}
        {%- endfor -%}
        {%- do rows.append(row) -%}
    {%- endfor -%}
    {{ return(rows) }}
{% endmacro %}

{% macro check_literal(value, type) %}
    {%- set wfs = warehouse_fs -%}
    {%- if type == 'double' %}{{ return(wfs.number(value)) }}{% endif -%}
    {%- set literal = 'NULL' if value is none else wfs.text(value) if value is string else value | lower -%}
    {{ return(wfs.cast_to(literal, 'text' if type == 'string' else type)) }}
{% endmacro %}

{% macro check_query() -%}
{%- set wfs = warehouse_fs -%}
{%- set columns, conditions = wfs.check_columns(), wfs.check_conditions() -%}
{%- set types, known = {'outcome': 'string'}, [] -%}
{%- for name, (type, values, kind, bins, missing, gain) in columns.items() -%}
    {%- do types.update({name: type}) -%}
    {%- do known.append([wfs.text(name), wfs.text(kind), bins, missing, wfs.number(gain)]) -%}
{%- endfor -%}
{%- set job = wfs.revised(wfs.job('wfs_cases', types, 'outcome', columns | list), named_levels=0) -%}
-- Whether this engine gives the known answers, written by warehouse-fs {{ wfs.version() }}.
-- It reads no table. Trust the engine only if every case has passed.
WITH
wfs_cases AS (
    {{ wfs.literal_rows(types | list, wfs.check_rows()) }}
),
wfs_known AS (
    {{ wfs.literal_rows(['name', 'kind', 'bins', 'missing', 'gain'], known) }}
),
{{ wfs.enclosed('wfs_counts', wfs.count_steps(job)) }},
{{ wfs.score_steps(job) }},
wfs_checked AS (
    SELECT k.name, v.kind = k.kind AND v.bins = k.bins AND v.missing = k.missing
        AND abs(v.gain - k.gain) < {{ wfs.number(1e-9) }} AS is_right
    FROM wfs_known k
    LEFT JOIN wfs_verdicts v ON k.name = v.feature
    {%- for name, condition in conditions.items() %}
    UNION ALL SELECT '{{ name }}' AS name, {{ condition }} AS is_right
    {%- endfor %}
)
SELECT name, {{ wfs.cast_to('coalesce(is_right, false)', 'boolean') }} AS passed
FROM wfs_checked
{{ wfs.order_by(['passed', 'name']) }}
{%- endmacro %}
