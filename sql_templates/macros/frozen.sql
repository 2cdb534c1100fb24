{# Saved bins, applied to each row of a table. #}

{# A SELECT of `keep` as they are, then each of `columns` as its bin, or as that bin's WoE.
   A column is {name, type, cuts or levels, woe: {bin: WoE}, missing_woe}. #}
{% macro frozen_select(relation, columns, keep=[], woe=false) -%}
SELECT
    {%- for name in keep %}
    {{ warehouse_fs.quote(name) }},
    {%- endfor %}
    {%- for column in columns %}
    {{ warehouse_fs.frozen_value(column, woe) }} AS {{ warehouse_fs.quote(column.name) }}{{ ',' if not loop.last }}
    {%- endfor %}
FROM {{ relation }}
{%- endmacro %}

{# A number beyond the saved range joins the first or last bin. An unseen level is (other). A bin that had no rows has WoE 0. #}
{% macro frozen_value(column, woe) %}
    {%- set is_cut = column.cuts is not none -%}
    {%- set name = warehouse_fs.quote(column.name) -%}
    {%- set labels = [] -%}
    {%- for bin in (range(1, column.cuts | length + 2) | map('string') if is_cut else column.levels + ['(other)']) -%}
        {%- do labels.append(warehouse_fs.number(column.woe.get(bin, 0)) if woe else warehouse_fs.text(bin)) -%}
    {%- endfor -%}
    {%- if is_cut -%}
        {%- set placed = warehouse_fs.frozen_bin(name, column.type, column.cuts, labels) -%}
    {%- else -%}
        {%- set level = warehouse_fs.saved_level(name, column.type, column.levels) -%}
        {%- set placed = 'CASE WHEN ' ~ level ~ ' IS NOT NULL THEN ' ~ warehouse_fs.lookup(level, column.levels, labels[:-1], labels[-1]) ~ ' END' -%}
    {%- endif -%}
    {{ return('coalesce(' ~ placed ~ ', ' ~ warehouse_fs.number(column.missing_woe or 0) ~ ')' if woe else placed) }}
{% endmacro %}

{# The result (SQL) that belongs to the level that `value` equals, or else `default`.
   So that no row tries many levels, DuckDB hashes them as an ENUM, which takes only plain literals. Otherwise they are searched by halves. #}
{% macro lookup(value, levels, results, default) %}
    {%- set literals, branches = [], [] -%}
    {%- for level in levels -%}
        {%- do literals.append(warehouse_fs.text(level)) -%}
        {%- do branches.append((level, ' WHEN ' ~ literals[-1] ~ ' THEN ' ~ results[loop.index0])) -%}
    {%- endfor -%}
    {%- if warehouse_fs.dialect() == 'duckdb' and levels | length > 4 and '(' not in literals | map('first') | list -%}
        {{ return('coalesce(%s[enum_code(TRY_CAST(%s AS ENUM(%s)))::int + 1], %s)' % (warehouse_fs.array(results), value, literals | join(', '), default)) }}
    {%- endif -%}
    {{ return(warehouse_fs.lookup_tree(value, branches | sort(case_sensitive=true), default)) }}
{% endmacro %}

{% macro lookup_tree(value, branches, default) %}
    {%- set middle = (branches | length) // 2 -%}
    {%- if not branches %}{{ return(default) }}{% endif -%}
    {%- if middle <= 8 %}{{ return('CASE ' ~ value ~ branches | map('last') | join ~ ' ELSE ' ~ default ~ ' END') }}{% endif -%}
    {{ return('CASE WHEN ' ~ value ~ ' < ' ~ warehouse_fs.text(branches[middle][0]) ~ ' THEN ' ~ warehouse_fs.lookup_tree(value, branches[:middle], default)
        ~ ' ELSE ' ~ warehouse_fs.lookup_tree(value, branches[middle:], default) ~ ' END') }}
{% endmacro %}

{# A column's level. A flag is True in one file and true in the next, so it takes the spelling of its saved `levels`. #}
{% macro saved_level(value, type, levels) %}
    {%- set level = warehouse_fs.as_level(value, type) -%}
    {%- set branches = [] -%}
    {%- for saved in warehouse_fs.flags_among(levels) %}{% do branches.append(" WHEN '%s' THEN '%s'" % (saved | lower, saved)) %}{% endfor -%}
    {{ return('CASE lower(' ~ level ~ ')' ~ branches | join ~ ' ELSE ' ~ level ~ ' END' if branches else level) }}
{% endmacro %}

{# The levels that spell true, false, yes or no, unless another spells it too. #}
{% macro flags_among(levels) %}
    {%- set lowered, flags = (levels or []) | map('lower') | list, [] -%}
    {%- for flag in ['true', 'false', 'yes', 'no'] if lowered.count(flag) == 1 %}{% do flags.append(levels[lowered.index(flag)]) %}{% endfor -%}
    {{ return(flags) }}
{% endmacro %}

{# For each of `columns`, a level that was not saved, if most values in the first rows are such. #}
{% macro unseen_levels_query(relation, columns, rows) -%}
SELECT
    {%- for column in columns %}
    CASE WHEN count(unseen{{ loop.index }}) * 2 > count(x{{ loop.index }}) THEN min(unseen{{ loop.index }}) END AS example{{ loop.index }}{{ ',' if not loop.last }}
    {%- endfor %}
FROM (
    SELECT *{% for column in columns %},
        CASE WHEN {{ warehouse_fs.lookup('x' ~ loop.index, column.levels, ['1'] * column.levels | length, '0') }} = 0 THEN x{{ loop.index }} END AS unseen{{ loop.index }}
        {%- endfor %}
    FROM (
        SELECT {% for column in columns %}{{ warehouse_fs.saved_level(warehouse_fs.quote(column.name), column.type, column.levels) }} AS x{{ loop.index }}{{ ', ' if not loop.last }}{% endfor %}
        FROM {{ relation }} LIMIT {{ rows }}
    ) AS first_rows
) AS judged
{%- endmacro %}
