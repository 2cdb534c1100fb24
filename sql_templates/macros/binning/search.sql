{# Finding a value's bin, by halves. #}

{# The label (SQL) of the bin that holds `value`. `cuts` are SQL too, and one fewer than `labels`.
   A cut that is NULL is above every value. #}
{% macro search_cuts(value, cuts, labels, depth=0) %}
    {%- if not cuts %}{{ return(labels[0] | string) }}{% endif -%}
    {%- set middle = (cuts | length) // 2 -%}
    {%- set gap = ' ' if cuts | length == 1 else '\n' ~ '  ' * (7 + depth) -%}
    {%- set above = warehouse_fs.search_cuts(value, cuts[middle + 1:], labels[middle + 1:], depth + 1) -%}
    {%- set below = warehouse_fs.search_cuts(value, cuts[:middle], labels[:middle + 1], depth + 1) -%}
    {{ return('CASE WHEN %s > %s%sTHEN %s%sELSE %s END' % (value, cuts[middle], gap, above, gap, below)) }}
{% endmacro %}

{# The position from 1 of a number's bin, or NULL. `cuts` is an array that ends with infinity, and has at
   most `most` items. #}
{% macro bin_position(number, cuts, most) -%}
    {%- set items = [] -%}
    {%- for position in range(1, most) -%}
        {%- do items.append(warehouse_fs.element(cuts, position)) -%}
    {%- endfor -%}
    CASE WHEN {{ number }} IS NOT NULL
            THEN {{ warehouse_fs.search_cuts(number, items, range(1, most + 1) | list) }} END
{%- endmacro %}

{# The same for a column's value and a list of cut points. Bins are numbered unless given `labels` (SQL). #}
{% macro bin_of(value, type, cuts, labels=none) -%}
    {%- set wfs = warehouse_fs -%}
    {%- set double = wfs.as_double(value, type) -%}
    {%- set labels = labels or range(1, cuts | length + 2) | list -%}
    {#- The search alone would put NULL in the first bin, and NaN in one at an end. -#}
    CASE WHEN {{ double }} IS NOT NULL{{ ' AND NOT ' ~ wfs.is_nan(double) if type == 'float' else '' }}
            THEN {{ wfs.search_cuts(double, wfs.each(wfs.number, cuts | sort), labels) }} END
{%- endmacro %}

{# The result (SQL) that belongs to the level that `value` equals, or else `default`. #}
{% macro search_levels(value, levels, results, default) %}
    {%- set pairs = [] -%}
    {%- for level in levels %}{% do pairs.append((level, results[loop.index0])) %}{% endfor -%}
    {{ return(warehouse_fs.search_pairs(value, pairs | sort(attribute='0', case_sensitive=true), default)) }}
{% endmacro %}

{% macro search_pairs(value, pairs, default) -%}
    {%- set wfs = warehouse_fs -%}
    {%- set most_tried_in_turn = 17 -%}
    {%- set middle = (pairs | length) // 2 -%}
    {%- if not pairs -%}
        {{ default }}
    {%- elif pairs | length <= most_tried_in_turn -%}
        CASE {{ value }}
            {%- for level, result in pairs %}
            WHEN {{ wfs.text(level) }} THEN {{ result }}
            {%- endfor %}
            ELSE {{ default }} END
    {%- else -%}
        CASE WHEN {{ value }} < {{ wfs.text(pairs[middle][0]) }}
            THEN {{ wfs.search_pairs(value, pairs[:middle], default) }}
            ELSE {{ wfs.search_pairs(value, pairs[middle:], default) }} END
    {%- endif -%}
{%- endmacro %}
