{# The grid on which DuckDB counts a column's numbers, chosen from a look at the first rows.

   Adding a large `shift` rounds a number to even steps. Splitting by a `factor` rounds it to a few
   significant bits, which suits long tails; the shift then only moves the column's centre to zero.
   Neither ever reorders two values. A shift of 0 and a factor of 1 keep the values as they are. #}

{# A long table is counted by value, and given bins need no grid. #}
{% macro gridded_columns(job) %}
    {{ return([] if job.long or job.binning else job.columns | selectattr('is_number') | list) }}
{% endmacro %}

{# A number on a grid, less the grid's shift. Infinities may give NaN, and are then counted again. #}
{% macro on_grid(double, shift, factor) %}
    {%- set shifted = '(' ~ double ~ ' + ' ~ shift ~ ')' if shift else double -%}
    {{ return('(' ~ warehouse_fs.split_by(shifted, factor) ~ ')' if factor else shifted) }}
{% endmacro %}

{# A known grid's shift and factor as literals, or as none where they would do nothing. #}
{% macro grid_literals(grid) %}
    {{ return([
        warehouse_fs.number(grid.shift) if grid.shift else none,
        warehouse_fs.number(grid.factor) if grid.factor != 1 else none,
    ]) }}
{% endmacro %}

{# A row for each column of numbers: its `feature`, `shift`, `factor` and `span`; whether it `is_raw`, with
   values so few that it needs no grid; and whether it `has_heavy_value`. #}
{% macro duckdb_grids(job, source) -%}
    {%- set wfs = warehouse_fs -%}
    {%- set numbers = wfs.gridded_columns(job) -%}
    {%- set rows_seen, fewest_gridded_values, heavy_repeats = 1024, 16, 5 -%}
    {%- set sorted_correlation, largest_seen, widest_raw_span = 0.9, '1e100', 2000 -%}
    {#- Buckets are meant to be about half of the largest that is allowed. -#}
    {%- set steps_per_decile = wfs.fineness(job) / 5 -%}
    {%- set most_even_steps = 15 * wfs.fineness(job) -%}
    {#- A sorted column's first rows say nothing of the rest, which this many bits suit if it grows
       evenly. -#}
    {%- set bits_if_sorted = wfs.fineness(job).bit_length() -%}
    {%- set most_bits = bits_if_sorted + 3 -%}
    {%- set first_rows = '(SELECT *, row_number() OVER () AS position FROM (FROM %s LIMIT %d))'
        % (source, rows_seen) -%}
    WITH wfs_seen AS (
        SELECT place, CASE WHEN abs(cell) < {{ largest_seen }} THEN cell END AS number,
            count(*) AS repeats, min(position) AS position
        FROM ({{ wfs.unpivoted(first_rows, wfs.each(wfs.double_of, numbers), ['position']) }})
        WHERE cell IS NOT NULL
        GROUP BY place, cell
    ),
    wfs_spread AS (
        SELECT place AS feature,
            quantile_disc(number, [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]) AS deciles,
            coalesce(abs(corr(number, position)) > {{ sorted_correlation }}, false) AS is_sorted,
            bool_and({{ wfs.is_whole('number') }}) AS is_whole, count(number) AS seen,
                count_if(repeats = 1) AS seen_once,
            max(repeats) >= {{ heavy_repeats }} OR count(number) < count(*) AS has_heavy_value
        FROM wfs_seen
        GROUP BY place
    ),
    -- Of three centres, take the one beside which the narrowest decile is widest.
    wfs_widths AS (
        SELECT *, deciles[11] - deciles[1] AS span,
            list_min([deciles[i + 1] - deciles[i] FOR i IN range(1, 11)]) / {{ steps_per_decile }} AS step,
            list_max([
                {'width': list_min([
                    (deciles[i + 1] - deciles[i]) / (abs(deciles[i + 1] - centre) + abs(deciles[i] - centre))
                    FOR i IN range(1, 11)
                ]), 'centre': centre}
                FOR centre IN [0, 2 * deciles[1] - deciles[2], deciles[6]]
            ]) AS best
        FROM wfs_spread
    )
    SELECT {{ wfs.feature_name(wfs.revised(job, columns=numbers)) }} AS feature, has_heavy_value, span,
        seen <= {{ fewest_gridded_values }}
            OR (NOT is_sorted AND seen_once * 2 <= seen)
            OR (NOT is_sorted AND is_whole AND (seen_once * 4 <= seen * 3 OR span <= {{ widest_raw_span }}))
                AS is_raw,
        CASE WHEN is_raw THEN 0 WHEN is_sorted THEN -deciles[1]
            WHEN is_even THEN {{ wfs.shift_for('step') }} ELSE -best.centre END AS shift,
        CASE WHEN is_raw THEN 1 WHEN is_sorted THEN pow(2, 53 - {{ bits_if_sorted }}) + 1 WHEN is_even THEN 1
            ELSE pow(2, 53 - least(round(log2({{ steps_per_decile }} / best.width)), {{ most_bits }}))
                + 1 END AS factor
    FROM (SELECT *, span < {{ most_even_steps }} * step AS is_even FROM wfs_widths)
{%- endmacro %}

{% macro duckdb_grids_query(job) -%}
{{ warehouse_fs.duckdb_grids(job, '(' ~ warehouse_fs.source_rows(job) ~ ')') }}
{%- endmacro %}

{% macro grid_step(job) -%}
{%- set exact_rows = warehouse_fs.exact_rows() -%}
-- The grid of each column of numbers. A small table needs none.
wfs_grids AS MATERIALIZED (
    FROM (
    {{ warehouse_fs.duckdb_grids(job, 'wfs_source') }}
    )
    WHERE (SELECT count(*) FROM (FROM wfs_source LIMIT {{ exact_rows + 1 }})) > {{ exact_rows }}
)
{%- endmacro %}
