{# The grid on which DuckDB counts a column's numbers, chosen from a look at the first rows. #}

{% macro gridded_columns(job) %}
    {{ return([] if job.long or job.cuts is not none else job.columns | selectattr('is_number') | list) }}
{% endmacro %}

{# A number's bucket. Adding a large `shift` rounds it to even steps. Veltkamp's splitting by `factor` rounds it to a few
   significant bits, which suits long tails. Neither ever reorders two values. A shift of 0 and a factor of 1 keep raw values.
   Infinities may give NaN, and that bucket is then counted again. #}
{% macro bucket(value, shift, factor) %}
    {%- set shifted = '(' ~ value ~ ' + ' ~ shift ~ ')' if shift else value -%}
    {{ return('{0} * {1} - ({0} * {1} - {0})'.format(shifted, factor) if factor else shifted) }}
{% endmacro %}

{# The same on a grid that is known, which saves the operations that it does not need. #}
{% macro known_bucket(job, column) %}
    {%- set grid = job.known.grids[column.index] -%}
    {{ return(warehouse_fs.bucket(warehouse_fs.as_double(column.alias, column.type),
        grid.shift and warehouse_fs.number(grid.shift), grid.factor != 1 and warehouse_fs.number(grid.factor))) }}
{% endmacro %}

{# Each number column's shift and factor, for buckets of about 0.5 % of the rows. Columns that keep raw values have no row. #}
{% macro duckdb_grids(job, source) -%}
    {%- set numbers = warehouse_fs.gridded_columns(job) -%}
    {%- set doubles = [] -%}
    {%- for column in numbers %}{% do doubles.append(warehouse_fs.as_double(column.alias, column.type)) %}{% endfor -%}
    {%- set fineness = [job.bins / 10, 1] | max -%}
    SELECT feature, has_heavy_value,
        CASE WHEN is_even THEN 1.5e0 * pow(2, 52 + round(log2(step))) WHEN is_off_zero THEN -deciles[6] ELSE 0 END AS shift,
        CASE WHEN is_even THEN 1 ELSE pow(2, CASE WHEN is_spread THEN 47 ELSE 46 END - ceil(log2({{ fineness }}))) + 1 END AS factor
    FROM (
        SELECT feature, quantile_disc(number, [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]) AS deciles,
            [deciles[i + 1] - deciles[i] FOR i IN range(1, 11)] AS gaps,
            list_min(gaps) / {{ 20 * fineness }} AS step,
            abs(corr(number, position)) > 0.9 AS is_sorted,
            step > 0 AND deciles[11] - deciles[1] < {{ 1000 * fineness }} * step AND NOT is_sorted AS is_even,
            abs(deciles[6]) > deciles[9] - deciles[3] AS is_off_zero,
            list_bool_and([gaps[i] * 3 > abs(deciles[i]) FOR i IN range(1, 11)]) AND NOT is_sorted AS is_spread,
            max(repeats) > 8 AS has_heavy_value
        FROM (
            SELECT feature, number, count(*) AS repeats, min(position) AS position
            FROM (
                SELECT row_number() OVER () AS position, unnest([{{ numbers | map(attribute='index') | join(', ') }}]) AS feature, unnest([{{ doubles | join(', ') }}]) AS number
                FROM (FROM {{ source }} LIMIT 2048)
            )
            WHERE isfinite(number) AND abs(number) < 1e100 GROUP BY ALL
        )
        GROUP BY feature
        -- Values that mostly repeat are few, and fastest counted as they are.
        HAVING count(*) > 16 AND (is_sorted OR count_if(repeats = 1) * 2 > count(*))
    )
{%- endmacro %}

{% macro duckdb_grids_query(job) -%}
{{ warehouse_fs.duckdb_grids(job, '(' ~ warehouse_fs.source_rows(job) ~ ')') }}
{%- endmacro %}
