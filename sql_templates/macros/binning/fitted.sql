{# From fine counts to a rule for each feature, with equal rows in each bin. A rule has:

   is_numeric  whether the feature is cut, or else has a bin for each level
   cuts        its cut points, and then infinity
   key_values  if its whole numbers are a key: how many there are, or 0 if only its name says so #}

{# Steps to `name`: the fine counts with the numbers that text spells, and the rows that the cuts go by. #}
{% macro parsed_steps(job, name, fine) -%}
{%- set wfs = warehouse_fs -%}
{%- set has_text = wfs.has_text(job) -%}
{%- if job.period -%}
{{ wfs.baseline_steps(job, name ~ '_dated', fine) }},
{% endif -%}
{{ name }} AS (
    SELECT feature, kind, {{ wfs.leading(wfs.segment_keys(job)) }}class,
        {#- In a long table of numbers, some features may be levels. #}
        {{ wfs.as_level('highest', 'float') ~ ' AS ' if job.long and job.columns[0].is_number else '' }}level,
        row_count, weight, squares, copies, distinct_values,
        {%- for column in ['bucket', 'lowest', 'highest'] %}
        {{ 'coalesce(%s, spelt) AS %s' % (column, column) if has_text else column }},
        {%- endfor %}
        {%- if has_text %}
        CASE WHEN level IS NULL THEN 0 WHEN {{ wfs.is_word('level') }} THEN 1 ELSE 0 END AS words,
        {%- endif %}
        {{ wfs.to_double('CASE WHEN is_baseline THEN row_count END' if job.period else 'row_count') }} AS cut_rows
    {%- set counts = name ~ '_dated' if job.period else fine %}
    {%- if has_text %}
    FROM (SELECT *, {{ wfs.parsed('level') }} AS spelt FROM {{ counts }}) AS spelt_out
    {%- else %}
    FROM {{ counts }}
    {%- endif %}
)
{%- endmacro %}

{% macro value_facts(job) %}
    {{ return(['distinct_values', 'words'] if warehouse_fs.has_text(job) else ['distinct_values']) }}
{% endmacro %}

{% macro has_text(job) %}
    {{ return('text' in job.columns | map(attribute='type') | list) }}
{% endmacro %}

{# Steps to `name`, with a row for each feature and its rule. #}
{% macro quantile_rule_steps(job, name, fine) -%}
{%- set wfs = warehouse_fs -%}
{{ wfs.parsed_steps(job, name ~ '_parsed', fine) }},
{{ name }}_values AS (
    SELECT feature, kind, sum(cut_rows) AS value_rows,
        CASE WHEN sum(cut_rows) > 0 THEN max(highest) END AS number, min(lowest) AS lowest,
        {{ 'max(words) AS words, ' if wfs.has_text(job) else '' }}max(distinct_values) AS distinct_values
    FROM {{ name }}_parsed
    GROUP BY feature, kind, bucket
),
{{ wfs.cut_steps(name ~ '_cuts', name ~ '_values', job.bins, ['kind', 'lowest'] + wfs.value_facts(job)) }},
{{ name }}_facts AS (
    SELECT feature, kind, {{ wfs.feature_facts(job) }}
    FROM {{ name }}_cuts
    GROUP BY feature, kind
),
{{ name }} AS (
    SELECT feature,
        {{ wfs.fitted_rule(job) }}
    FROM {{ name }}_facts
)
{%- endmacro %}

{% macro quantile_rules_query(job, fine) -%}
WITH
{{ warehouse_fs.quantile_rule_steps(job, 'wfs_rules', fine) }}
SELECT * FROM wfs_rules
{%- endmacro %}

{# Steps to `wfs_ruled`: each of the fine counts beside the same rule. Joining the rules would read the
   counts twice, and most engines would then count twice. So the counts ride along through the windows. #}
{% macro fitted_steps(job, fine) -%}
{%- set wfs = warehouse_fs -%}
{%- set bucket = 'PARTITION BY feature, bucket' -%}
{%- set kept = wfs.ruled_columns(job) + wfs.value_facts(job) -%}
{{ wfs.parsed_steps(job, 'wfs_parsed', fine) }},
-- One of each bucket's counts stands for the bucket.
wfs_values AS (
    SELECT {{ wfs.listed(kept) }},
        sum(cut_rows) OVER ({{ bucket }}) AS value_rows,
        CASE WHEN sum(cut_rows) OVER ({{ bucket }}) > 0 AND row_number() OVER ({{ bucket }} ORDER BY class) = 1
            THEN max(highest) OVER ({{ bucket }}) END AS number
    FROM wfs_parsed
),
{{ wfs.cut_steps('wfs_cuts', 'wfs_values', job.bins, kept[1:]) }},
wfs_facts AS (
    SELECT {{ wfs.listed(wfs.ruled_columns(job)) }},
        {{ wfs.feature_facts(job, ' OVER (PARTITION BY feature)') }}
    FROM wfs_cuts
),
-- How to bin each feature.
wfs_ruled AS (
    SELECT {{ wfs.listed(wfs.ruled_columns(job)) }},
        {{ wfs.fitted_rule(job) }}
    FROM wfs_facts
)
{%- endmacro %}

{# What a rule goes by, as aggregates over a feature's values. #}
{% macro feature_facts(job, over='') -%}
    {%- set wfs = warehouse_fs -%}
    {{ wfs.sorted_array('cut', over) }} AS all_cuts,
        max(value_count){{ over }} AS all_values,
        max(present){{ over }} AS all_present,
        max(distinct_values){{ over }} AS counted_values,
        max(number){{ over }} AS top,
        min(coalesce(lowest, number)){{ over }} AS bottom,
        {%- if wfs.has_text(job) %}
        max(words){{ over }} AS has_words,
        {%- endif %}
        max(CASE WHEN NOT ({{ wfs.is_whole('number') }}) THEN 1 ELSE 0 END){{ over }} AS has_fraction
{%- endmacro %}

{% macro fitted_rule(job) -%}
    {%- set wfs = warehouse_fs -%}
    {%- set fewest_named_keys = 100 -%}
    {%- set infinity = wfs.number('inf') -%}
    {%- set distinct_values = 'coalesce(counted_values, all_values)' -%}
    {%- set span = wfs.sure_span('top - bottom', 'greatest(top, -bottom)') -%}
    {%- set is_named_as_key = wfs.is_named_as_key(job) -%}
    {%- set spells_numbers = 'has_words = 0 AND all_values > 0' if wfs.has_text(job) else 'false' -%}
    coalesce(kind IN ('numeric', 'temporal'), {{ spells_numbers }}) AS is_numeric,
        CASE WHEN all_values = 0 THEN {{ wfs.array([infinity]) }}
            {%- if job.period %}
            -- Later periods may hold other values than the first one's only: leave them a bin on each side.
            WHEN all_values = 1 AND abs(top) < 1e300
                THEN {{ wfs.array(['top - greatest(abs(top) * 1e-12, 1e-300)', 'top', infinity]) }}
            {%- endif %}
            ELSE all_cuts END AS cuts,
        CAST(CASE
            WHEN coalesce(kind, 'numeric') <> 'numeric' OR has_fraction = 1
                {{- ' OR has_words = 1' if wfs.has_text(job) else '' }} THEN NULL
            WHEN {{ wfs.is_counter(distinct_values, 'all_present', span) }} THEN {{ distinct_values }}
            {%- if is_named_as_key %}
            WHEN {{ distinct_values }} >= {{ fewest_named_keys }} AND {{ is_named_as_key }} THEN 0
            {%- endif %}
        END AS bigint) AS key_values
{%- endmacro %}

{% macro key_name_pattern() %}(^|[^A-Za-z])(id|Id|ID)$|[a-z](Id|ID)${% endmacro %}

{# A condition on `feature`, or none if no feature can meet it. #}
{% macro is_named_as_key(job) %}
    {%- if job.long %}{{ return(warehouse_fs.matches('feature', warehouse_fs.key_name_pattern())) }}{% endif -%}
    {%- set names = job.columns | selectattr('is_named_as_key') | map(attribute='name') | list -%}
    {{ return(warehouse_fs.is_among('feature', names) if names else none) }}
{% endmacro %}

{# Each bucket's weight in each class, for a binner that goes by the target. #}
{% macro class_weights_query(job, fine) -%}
WITH
{{ warehouse_fs.parsed_steps(job, 'wfs_parsed', fine) }}
SELECT feature, bucket, class, min(lowest) AS lowest, max(highest) AS highest,
    sum(weight) AS weight, sum(squares) AS squares
FROM wfs_parsed
WHERE bucket IS NOT NULL AND class IS NOT NULL
GROUP BY feature, bucket, class
ORDER BY feature, bucket, class
{%- endmacro %}
