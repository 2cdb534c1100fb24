{# How saved bins hold up on other rows. `saved` is a job's `binning.saved`. #}

{# What `validation_steps` adds to each count. #}
{% macro validation_columns() %}
    {{ return(['gini', 'gini_z', 'saved_gini', 'psi']) }}
{% endmacro %}

{# Steps that add those to `counts`, and each bin's saved `woe`. A bin that has none counts as 0. As in
   drift, PSI starts as if every saved bin were absent, and corrects for those that are there. #}
{% macro validation_steps(name, counts, saved, keys, columns) -%}
{%- set wfs, rows, ginis = warehouse_fs, [], [] -%}
{%- for feature, bin, woe, share in saved.bins -%}
    {%- set key = wfs.text('' if bin is none else '=' ~ bin) -%}
    {%- do rows.append([wfs.text(feature), key, wfs.number(woe), wfs.number(share)]) -%}
{%- endfor -%}
{%- for feature, gini in saved.ginis.items() -%}
    {%- do ginis.append([wfs.text(feature), wfs.number(gini)]) -%}
{%- endfor -%}
{%- set empty, all = wfs.empty_share(), 'PARTITION BY ' ~ keys | join(', ') -%}
wfs_saved_bins AS (
    {{ wfs.literal_rows(['saved_feature', 'saved_bin', 'saved_woe', 'saved_share'], rows) }}
),
wfs_saved AS (
    SELECT name, max(saved_gini) AS saved_gini,
        sum(CASE WHEN saved_share > 0 THEN {{ wfs.psi_term(empty, 'saved_share') }} END) AS all_absent
    FROM ({{ wfs.literal_rows(['name', 'saved_gini'], ginis) }}) AS g
    JOIN wfs_saved_bins b ON g.name = b.saved_feature
    GROUP BY name
),
{{ name }}_shares AS (
    SELECT {{ wfs.broadcast('s') }}{{ wfs.listed(columns) }}, coalesce(saved_woe, 0) AS woe, saved_share,
        sum(weight) OVER ({{ all }}, bin) / sum(weight) OVER ({{ all }}) AS actual,
        weight / sum(weight) OVER ({{ all }}, bin) AS part_of_bin
    FROM {{ counts }} c
    LEFT JOIN wfs_saved_bins s
        ON c.feature = s.saved_feature AND CASE WHEN c.bin IS NULL THEN ''
            ELSE concat('=', c.bin) END = s.saved_bin
),
{{ name }}_psi AS (
    SELECT {{ wfs.broadcast('s') }}{{ wfs.listed(columns) }}, woe, saved_gini,
        all_absent + sum(part_of_bin * CASE WHEN saved_share > 0
            THEN {{ wfs.psi_term('actual', 'saved_share') }}
                - {{ wfs.psi_term(empty, 'saved_share') }}
            ELSE {{ wfs.psi_term('actual', empty) }} END) OVER ({{ all }}) AS psi
    FROM {{ name }}_shares c
    LEFT JOIN wfs_saved s ON c.feature = s.name
),
{{ wfs.gini_steps(name, name ~ '_psi', keys, columns + ['woe', 'saved_gini', 'psi'],
    'is_event' if saved.event is none else 'lower(class) = lower(%s)' % wfs.text(saved.event)) }}
{%- endmacro %}

{# For the local engine: the rows of `bins_query`, each with its `share` and its feature's `gini`. #}
{% macro bins_to_save_query(job, counts) -%}
{%- set kept = ['feature', 'bin', 'row_count', 'woe', 'share'] -%}
WITH
wfs_listed AS (
    SELECT *, "rows" AS row_count, bin_weight / sum(bin_weight) OVER (PARTITION BY feature) AS share
    FROM ({{ warehouse_fs.bins_query(job, counts, with_weights=true) }})
),
wfs_sides AS (
    SELECT *, share * CASE WHEN is_event THEN event_rate ELSE 1 - event_rate END AS weight,
        weight AS squares, 1 AS copies
    FROM wfs_listed, (VALUES (true), (false)) AS sides (is_event)
),
{{ warehouse_fs.gini_steps('wfs_ordered', 'wfs_sides', ['feature'],
    kept + ['is_event', 'weight', 'squares', 'copies']) }}
SELECT {{ kept | join(', ') }}, gini FROM wfs_ordered WHERE is_event ORDER BY feature, bin
{%- endmacro %}
