{# What the portable ways to count numbers share: cells, their first buckets, and the final GROUP BY. #}

{% macro number_steps(job, name, source) %}
    {%- set steps = warehouse_fs.integer_steps if warehouse_fs.is_plain_integer(job.columns[0])
        else warehouse_fs.double_steps -%}
    {{ return(steps(job, name, source)) }}
{% endmacro %}

{# Steps to a cell for each row and column, with its `number` and that number `rounded`. Integers keep
   their type in `cell`, since doubles would merge large keys. #}
{% macro rounded_cells_steps(job, name, source) -%}
{%- set wfs = warehouse_fs -%}
{%- set are_integers = wfs.is_plain_integer(job.columns[0]) -%}
{%- set values = job.columns | map(attribute='alias') | list if are_integers
    else wfs.each(wfs.double_of, job.columns) -%}
{%- set number = wfs.to_double('cell') if are_integers else '(cell + %s)' % wfs.number(0) -%}
-- One cell for each row and column of {{ 'integers' if are_integers else 'doubles' }}.
{{ name }}_unpivoted AS {{ wfs.unstored() }}(
    {{ wfs.cells(job, source, values) }}
),
{{ name }} AS {{ wfs.unstored() }}(
    SELECT feature, {{ wfs.row_columns(job) | join(', ') }}, cell, {{ number }} AS number,
        {{ number if wfs.is_small(job) or job.binning else wfs.first_bucket(job, number) }} AS rounded
    FROM {{ name }}_unpivoted
)
{%- endmacro %}

{# A number's bucket before anything is known of its column. Integers under 1,024 stay as they are. #}
{% macro first_bucket(job, number) -%}
    {%- set wfs = warehouse_fs -%}
    {%- set bits = wfs.fineness(job).bit_length() + (3 if wfs.is_plain_integer(job.columns[0]) else 0) -%}
    {%- set safe_to_round = wfs.number(1e200) -%}
    {%- set keeps_values = wfs.long_levels(job) -%}
    CASE WHEN abs({{ number }}) < {{ safe_to_round }}{{ ' AND NOT ' ~ keeps_values if keeps_values else '' }}
            THEN {{ wfs.rounded(number, bits) }}
            ELSE {{ number }} END
{%- endmacro %}

{# For a long table, a condition on the features that the user calls categorical, if there are any. #}
{% macro long_levels(job) %}
    {%- set patterns = job.long.categorical if job.long else [] -%}
    {{ return(warehouse_fs.matches_names('feature', patterns) if patterns else none) }}
{% endmacro %}

{# Under given bins there is nothing to look for. A long table's other features keep their values. #}
{% macro binned_steps(job, name, source) -%}
{%- set wfs = warehouse_fs -%}
{%- set rows = [] -%}
{%- for feature in wfs.binned_features(job) -%}
    {%- set cuts = wfs.given_bins(job, feature).cuts -%}
    {%- set key = wfs.text(feature) if job.long else loop.index -%}
    {%- set counted = wfs.cuts_for_counting(job.columns[0 if job.long else loop.index0], cuts or []) -%}
    {%- do rows.append([key, wfs.cuts_array(counted), cuts is not none]) -%}
{%- endfor -%}
{{ wfs.rounded_cells_steps(job, name ~ '_cells', source) }},
{{ name }}_cuts AS (
    {{ wfs.literal_rows(['feature', 'cuts', 'is_cut'], rows) }}
),
{{ name }}_bucketed AS (
    SELECT {{ wfs.broadcast('r') }}c.feature, {{ wfs.row_columns(job) | join(', ') }}, number,
        CASE WHEN r.is_cut AND NOT {{ wfs.is_nan('number') }}
            THEN {{ wfs.bin_position('number', 'r.cuts', wfs.most_places(job) + 2 * job.special | length) }}
            ELSE number END AS bucket
    FROM {{ name }}_cells c
    JOIN {{ name }}_cuts r ON c.feature = r.feature
),
{{ wfs.bucket_count_steps(job, name, name ~ '_bucketed') }}
{%- endmacro %}

{# Steps from cells that have their bucket to fine counts. #}
{% macro bucket_count_steps(job, name, cells, bucket='bucket', distinct_values=none) -%}
{%- set wfs = warehouse_fs -%}
{%- set keys = wfs.leading(wfs.segment_keys(job)) ~ 'class' -%}
{{ name }}_counts AS (
    SELECT feature, max({{ bucket }}) AS bucket, {{ keys }}, {{ wfs.sum_rows(job) }},
        min(number) AS lowest, max(number) AS highest,
        {{ distinct_values or wfs.to_bigint('NULL') }} AS distinct_values
    FROM {{ cells }} c
    GROUP BY feature, {{ wfs.grouping_key('c.' ~ bucket) }}, {{ keys }}
),
{{ name }} AS (
    {{ wfs.as_fine_counts(job, name ~ '_counts', bucket=wfs.cleaned('bucket'), lowest=wfs.cleaned('lowest'),
        highest=wfs.cleaned('highest'), distinct_values='distinct_values') }}
)
{%- endmacro %}
