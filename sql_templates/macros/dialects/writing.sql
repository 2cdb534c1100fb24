{# Small pieces of SQL that read the same on every engine, given its spellings. #}

{% macro cast_to(value, type) -%}
    CAST({{ value }} AS {{ warehouse_fs.type_name(type) }})
{%- endmacro %}

{% macro to_double(value) -%}
    CAST({{ value }} AS {{ warehouse_fs.type_name('double') }})
{%- endmacro %}

{% macro to_bigint(value) -%}
    CAST({{ value }} AS {{ warehouse_fs.type_name('bigint') }})
{%- endmacro %}

{# Casts to an integer round on some engines and truncate on others. #}
{% macro nearest_integer(value) -%}
    {{ warehouse_fs.to_bigint('round(%s)' % value) }}
{%- endmacro %}

{# A double, exactly. #}
{% macro number(value) %}
    {%- if value is none %}{{ return(warehouse_fs.to_double('NULL')) }}{% endif -%}
    {%- set digits = value | float | string -%}
    {%- set special = {'inf': "'Infinity'", '-inf': "'-Infinity'", 'nan': "'NaN'"} -%}
    {%- if digits in special %}{{ return(warehouse_fs.to_double(special[digits])) }}{% endif -%}
    {%- set literal = warehouse_fs.double_literal(digits) -%}
    {{ return('(' ~ literal ~ ')' if digits.startswith('-') else literal) }}
{% endmacro %}

{% macro text_array(values) %}
    {%- set items = warehouse_fs.each(warehouse_fs.text, values) -%}
    {{ return(warehouse_fs.array(items or [warehouse_fs.to_text('NULL')])) }}
{% endmacro %}

{% macro number_array(values) %}
    {{ return(warehouse_fs.array(warehouse_fs.each(warehouse_fs.number, values))) }}
{% endmacro %}

{# A SELECT of rows of values. `types` gives each column's family, and any but a number's is read as text. #}
{% macro given_rows_query(types, rows) -%}
    {%- set wfs, spelt = warehouse_fs, [] -%}
    {%- set casts = {'integer': wfs.to_bigint, 'float': wfs.to_double} -%}
    {%- set families = types.values() | list -%}
    {%- for row in rows or [[none] * families | length] -%}
        {%- set values = [] -%}
        {%- for value in row -%}
            {%- set family = families[loop.index0] -%}
            {%- do values.append(casts.get(family, wfs.to_text)('NULL') if value is none
                else value if family == 'integer' else wfs.number(value) if family == 'float'
                else wfs.text(value)) -%}
        {%- endfor -%}
        {%- do spelt.append(values) -%}
    {%- endfor -%}
    SELECT
        {%- for name, family in types.items() %}
        {{ casts.get(family, wfs.to_text)('wfs_%d' % loop.index0) }} AS {{ wfs.quote(name) }}
            {{- '' if loop.last else ',' }}
        {%- endfor %}
    FROM ({{ wfs.literal_rows(wfs.numbered('wfs_', families | length), spelt) }}) AS listed
    {{- '' if rows else ' LIMIT 0' }}
{%- endmacro %}

{# Whether `value` is one of some texts. #}
{% macro is_among(value, texts) -%}
    {{ value }} IN ({{ warehouse_fs.listed(warehouse_fs.each(warehouse_fs.text, texts)) }})
{%- endmacro %}

{# Several relations as one, as it would follow FROM. #}
{% macro stacked(relations) -%}
    {%- if relations | length == 1 -%}
    {{ relations[0] }}
    {%- else -%}
    (SELECT * FROM {{ relations | join(' UNION ALL SELECT * FROM ') }})
    {%- endif -%}
{%- endmacro %}

{# A macro's result for each of `values`. #}
{% macro each(spell, values) %}
    {%- set results = [] -%}
    {%- for value in values %}{% do results.append(spell(value)) %}{% endfor -%}
    {{ return(results) }}
{% endmacro %}

{# Items with commas between them, on lines that a person can read. #}
{% macro listed(items) %}
    {%- set items = items | map('string') | list -%}
    {%- set line_width = 72 -%}
    {%- set one_line = items | join(', ') -%}
    {%- if one_line | length <= line_width %}{{ return(one_line) }}{% endif -%}
    {%- set widest = items | map('length') | max -%}
    {%- set lines = items | batch([line_width // (widest + 2), 1] | max) | map('join', ', ') -%}
    {{ return(lines | join(',\n            ')) }}
{% endmacro %}

{# The names x0, x1, ... for the prefix x. #}
{% macro numbered(prefix, count) %}
    {%- set names = [] -%}
    {%- for place in range(count) %}{% do names.append(prefix ~ place) %}{% endfor -%}
    {{ return(names) }}
{% endmacro %}

{# Names as the start of a list: "a, b, ", or nothing. #}
{% macro leading(names) -%}
    {% for name in names %}{{ name }}, {% endfor %}
{%- endmacro %}

{# Names as the end of a list: ", a, b", or nothing. #}
{% macro trailing(names) -%}
    {% for name in names %}, {{ name }}{% endfor %}
{%- endmacro %}
