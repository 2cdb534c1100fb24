{# DuckDB's pass over the table: one GROUP BY per column, by level or by bucket. Its result has the columns
   of fine counts. `grids` holds each column's grid by name, or is none if they are in the step
   `wfs_grids`. #}

{% macro duckdb_buckets_query(job, grids) -%}
WITH
{{ warehouse_fs.duckdb_source_step(job) }}
{{ warehouse_fs.duckdb_buckets(job, grids) }}
{%- endmacro %}

{# With two known classes, or one, counting the first is faster than grouping by class. #}
{% macro is_paired(job) %}
    {%- set classes = job.survey.classes if job.survey else none -%}
    {{ return((classes or []) | length in [1, 2]
        and not (job.weight or job.count or job.binning or warehouse_fs.is_small(job))
        and (job.survey.is_all_labelled or not job.period)) }}
{% endmacro %}

{# Whether small levels with equal counts become one at once, so that a column of IDs is never stored. #}
{% macro is_condensed(job) %}
    {{ return(job.named_levels == 0 and warehouse_fs.is_paired(job) and not (job.segments or job.long)) }}
{% endmacro %}

{% macro duckdb_buckets(job, grids) -%}
    {%- set wfs = warehouse_fs -%}
    {%- set texts = job.columns | selectattr('type', 'eq', 'text') | list if wfs.is_condensed(job) else [] -%}
    {%- set others = job.columns | reject('in', texts) | list -%}
    {%- set branches = [] -%}
    {%- if others -%}
        {%- do branches.append('SELECT *, 1 AS copies FROM (%s\n    )'
            % wfs.column_counts(job, others, grids)) -%}
    {%- endif -%}
    {%- if texts %}{% do branches.append(wfs.condensed_counts(job, texts)) %}{% endif -%}
    {{ wfs.duckdb_fine_counts(job, branches | join('\n    UNION ALL ')) }}
{%- endmacro %}

{# Fine counts from a SELECT of feature, level, bucket, lowest, highest, the `tallies` and copies.
   A bucket of NaN is missing only if its lowest is NaN too. #}
{% macro duckdb_fine_counts(job, select) -%}
    {%- set wfs = warehouse_fs -%}
    {%- set relation -%}
    (
    {%- if wfs.is_paired(job) %}
    SELECT *, CASE WHEN is_first THEN first_rows ELSE both_rows - first_rows END AS row_count
    FROM ({{ select }}), (VALUES
        (true, {{ wfs.text(job.survey.classes[0]) }}), (false, {{ wfs.text(job.survey.classes[-1]) }})
    ) AS pair (is_first, class)
    WHERE row_count > 0
    {%- else %}
    {{ select }}
    {%- endif %}
    )
    {%- endset -%}
    {{ wfs.as_fine_counts(job, relation, level='level', copies='copies::bigint',
        bucket='CASE WHEN NOT coalesce(isnan(lowest), false) THEN bucket + 0 END',
        lowest=wfs.cleaned('lowest'), highest=wfs.cleaned('highest'),
        class='class' if wfs.is_paired(job) else wfs.class_label(job)) }}
{%- endmacro %}

{% macro condensed_counts(job, columns) -%}
    {%- set small_level_rows = 30 -%}
    SELECT feature, max(level) AS level, {{ warehouse_fs.no_bucket() }}, both_rows,
        first_rows, count(*) AS copies
    FROM ({{ warehouse_fs.column_counts(job, columns, grids={}) }})
    GROUP BY feature, both_rows, first_rows, level IS NULL,
        CASE WHEN both_rows < {{ small_level_rows }} AND {{ warehouse_fs.is_word('level') }}
            THEN NULL ELSE level END
{%- endmacro %}

{# A scan for each column is the fastest, unless each would have to bin the target, find the period or look
   up a grid. Columns then share a scan. Their hash tables live at once, so they go in small groups. #}
{% macro column_counts(job, columns, grids) %}
    {%- set wfs = warehouse_fs -%}
    {%- set columns_per_scan = 8 -%}
    {%- set shares = not job.long and (grids is none or wfs.bins_target(job) or job.target_cuts is not none
        or (job.period and job.segments[0].kind == 'temporal')) -%}
    {%- set packs = [] if shares else wfs.packs_of(job, columns, grids) -%}
    {%- set branches = [wfs.pack_counts(job, packs)] if packs else [] -%}
    {%- for group in columns | reject('in', packs | sum(start=[])) | batch(columns_per_scan
        if shares else 1) -%}
        {%- do branches.append(wfs.shared_scan(job, group, grids) if shares
            else wfs.column_count(job, group[0], grids, 'wfs_source')) -%}
    {%- endfor -%}
    {{ return('\n        ' ~ branches | join('\n        UNION ALL ')) }}
{% endmacro %}

{% macro shared_scan(job, columns, grids) -%}
    {%- set wfs = warehouse_fs -%}
    {%- set numbers = columns | selectattr('is_number') | list if grids is none else [] -%}
    (WITH wfs_scan AS MATERIALIZED (
            SELECT {{ (columns | map(attribute='alias') | list + wfs.row_columns(job)) | join(', ') }}
                {{- ', grids.*' if numbers else '' }}
            FROM wfs_source
            {%- if numbers %}, (
                SELECT
                {%- for column in numbers %}
                {%- set own = 'FILTER (feature = %s)' % wfs.text(column.name) %}
                    coalesce(max(shift) {{ own }}, 0) AS {{ column.alias }}_shift,
                    coalesce(max(factor) {{ own }}, 1)
                        AS {{ column.alias }}_factor{{ '' if loop.last else ',' }}
                {%- endfor %}
                FROM wfs_grids
            ) AS grids
            {%- endif %}
        )
        {%- for column in columns %}
        {{ '' if loop.first else 'UNION ALL ' }}{{ wfs.column_count(job, column, grids, 'wfs_scan') }}
        {%- endfor %})
{%- endmacro %}

{% macro column_count(job, column, grids, source) -%}
    {%- set wfs = warehouse_fs -%}
    {%- set key, fields = wfs.bucket_key(job, column, grids) if column.is_number
        else wfs.level_key(column) -%}
    SELECT {{ 'feature' if job.long else wfs.place_of(job, column) ~ ' AS feature' }}, {{ fields }},
            {{ wfs.tallies(job) }}
        FROM {{ source }} GROUP BY {{ 'feature, ' if job.long else '' }}{{ key }}{{ wfs.tally_keys(job) }}
{%- endmacro %}

{% macro place_of(job, column) %}
    {{ return(job.columns.index(column) + 1) }}
{% endmacro %}

{# What a column of levels is grouped by, and its level, bucket, lowest and highest. #}
{% macro level_key(column) %}
    {%- set level = warehouse_fs.level_of(column) -%}
    {%- set key = level if column.type in ['other', 'float'] else column.alias -%}
    {{ return([key, level ~ ' AS level,\n            ' ~ warehouse_fs.no_bucket()]) }}
{% endmacro %}

{# The same for a column of numbers. A bucket's lowest costs a tenth more, and is worth that only where it
   may show the bucket to hold one value, such as a sentinel, and so save a recount. #}
{% macro bucket_key(job, column, grids) %}
    {%- set wfs = warehouse_fs -%}
    {%- set double = wfs.double_of(column) -%}
    {%- set lowest, highest = 'min(%s)' % double, 'max(%s)' % double -%}
    {%- if job.binning and not job.long -%}
        {%- set cuts = wfs.cuts_for_counting(column, wfs.given_bins(job, column.name).cuts) -%}
        {%- set key = wfs.bin_of(double, 'float', cuts) if column.special
            else wfs.bin_of(column.alias, column.type, cuts) -%}
        {%- set bucket = key -%}
    {%- elif grids is none -%}
        {%- set key = wfs.on_grid(double, column.alias ~ '_shift', column.alias ~ '_factor') -%}
        {%- set bucket = '%s - max(%s_shift)' % (key, column.alias) -%}
    {%- elif column.name in grids and not grids[column.name].is_raw -%}
        {%- set shift, factor = wfs.grid_literals(grids[column.name]) -%}
        {%- set key = wfs.on_grid(double, shift, factor) -%}
        {%- set bucket = key ~ ' - ' ~ shift if shift else key -%}
        {%- set lowest = lowest if grids[column.name].has_heavy_value else 'NULL::double' -%}
    {%- else -%}
        {%- set key, bucket, lowest, highest = column.alias, double, double, double -%}
    {%- endif -%}
    {%- set fields = ['NULL::varchar AS level', bucket ~ ' AS bucket',
        lowest ~ ' AS lowest', highest ~ ' AS highest'] -%}
    {{ return([key, fields | join(',\n            ')]) }}
{% endmacro %}

{% macro no_bucket() -%}
    NULL::double AS bucket, NULL::double AS lowest, NULL::double AS highest
{%- endmacro %}

{# The segments and what is counted in each. Zeros and ones add up without a comparison. #}
{% macro tallies(job) -%}
    {%- set wfs = warehouse_fs -%}
    {{ wfs.leading(wfs.segment_keys(job)) }}
    {%- if not wfs.is_paired(job) -%}
        class, {{ wfs.sum_rows(job) }}
    {%- elif job.target and job.target.type == 'integer' and job.survey.classes | sort == ['0', '1'] -%}
        count(*) AS both_rows,
            {{ 'count(*) - ' if job.survey.classes[0] == '0' else '' }}sum(class)::bigint AS first_rows
    {%- else -%}
        count(*) AS both_rows, count_if(class = {{ wfs.text(job.survey.classes[0]) }})::bigint AS first_rows
    {%- endif -%}
{%- endmacro %}

{% macro tally_keys(job) -%}
    {{ warehouse_fs.trailing(warehouse_fs.segment_keys(job)) }}{{ ''
        if warehouse_fs.is_paired(job) else ', class' }}
{%- endmacro %}
