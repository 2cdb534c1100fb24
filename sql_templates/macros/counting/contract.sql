{# The one thing that an engine does in its own way: it counts a table finely. All that follows reads
   only these fine counts, whose columns are:

   feature          the column's name
   kind             numeric, temporal, categorical or other; NULL for text, where the values decide
   level            the value, in a column that is counted by level, or of a few integers too long for doubles
   bucket           in a column of numbers, what names a range of values. Buckets sort as their ranges do.
   lowest, highest  bounds on these rows' numbers, each a value in the bucket. `lowest` is NULL if unknown.
   segment1, ...    the row's segments, if the job has any
   class            as text
   row_count, weight, squares   the rows, their weights, and their weights squared
   copies           how many levels have just these counts. `level` is one of them.
   distinct_values  of the whole feature, if it holds whole numbers that may be a key

   Rows with neither a level nor a bucket are missing values. fineness.sql says how fine buckets must be.
   Under given bins, a bucket may be a whole bin. #}

{# Steps to `name`, which holds the job's fine counts. Each step's name starts with `name`. #}
{% macro fine_steps(job, name) %}
    {{ return(warehouse_fs.spelling('fine_steps')(job, name)) }}
{% endmacro %}

{% macro fine_columns(job) %}
    {{ return(['feature', 'kind', 'level', 'bucket', 'lowest', 'highest'] + warehouse_fs.segment_keys(job)
        + ['class', 'row_count', 'weight', 'squares', 'copies', 'distinct_values']) }}
{% endmacro %}

{# A SELECT of those columns. `relation`, called `f`, has `feature`, the segments, `class` and the
   `summed_amounts`. In a wide job its `feature` is a place among the job's columns. Keywords give SQL for
   the other columns. #}
{% macro as_fine_counts(job, relation) -%}
    {%- set wfs = warehouse_fs -%}
    {%- set no_number = wfs.to_double('NULL') -%}
    {%- set values = wfs.revised({
        'feature': wfs.feature_name(job, 'f.feature'), 'kind': wfs.declared_kind(job),
        'level': wfs.to_text('NULL'),
        'bucket': no_number, 'lowest': no_number, 'highest': no_number,
        'class': wfs.class_label(job), 'row_count': 'CAST(f.row_count AS bigint)',
        'weight': wfs.to_double('f.weight' if job.weight else 'f.row_count'),
        'squares': wfs.to_double('f.squares' if job.weight else 'f.row_count'),
        'copies': 'CAST(1 AS bigint)', 'distinct_values': wfs.to_bigint('NULL'),
    }, **kwargs) -%}
    SELECT
        {%- for name in wfs.fine_columns(job) %}
        {%- set value = values.get(name, name) %}
        {{ name if value == name else value ~ ' AS ' ~ name }}{{ '' if loop.last else ',' }}
        {%- endfor %}
    FROM {{ relation }} AS f
{%- endmacro %}

{% macro feature_name(job, place='feature') %}
    {%- if job.long %}{{ return('feature') }}{% endif -%}
    {%- set names = warehouse_fs.text_array(job.columns | map(attribute='name')) -%}
    {{ return(warehouse_fs.to_text(warehouse_fs.element(names, place))) }}
{% endmacro %}

{# The kind that a feature's type, or the user, gave it. #}
{% macro declared_kind(job) %}
    {%- set wfs = warehouse_fs -%}
    {%- set kinds = [] -%}
    {%- for column in job.columns -%}
        {%- do kinds.append(wfs.text(column.kind) if column.kind else wfs.to_text('NULL')) -%}
    {%- endfor -%}
    {%- if not job.long -%}
        {{ return(kinds[0] if kinds | unique | list | length == 1
            else wfs.element(wfs.array(kinds), 'f.feature')) }}
    {%- endif -%}
    {%- set overrides = [] -%}
    {%- for kind in ['numeric', 'categorical'] if job.long[kind] -%}
        {%- do overrides.append("WHEN %s THEN '%s'"
            % (wfs.matches_names('feature', job.long[kind]), kind)) -%}
    {%- endfor -%}
    {{ return('CASE %s ELSE %s END' % (overrides | join('\n            '), kinds[0])
        if overrides else kinds[0]) }}
{% endmacro %}

{# The step `name`: the rows to count, whose class is a bin if the target needs bins. #}
{% macro source_step(job, name, materialized='') -%}
{%- set wfs = warehouse_fs -%}
{{ name }} AS {{ materialized }}(
    {%- if wfs.bins_target(job) %}
    {{ wfs.with_binned_class(job, wfs.source_rows(job)) }}
    {%- else %}
    {{ wfs.source_rows(job) }}
    {%- endif %}
)
{%- endmacro %}
