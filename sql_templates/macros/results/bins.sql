{# The result of `bins`. #}

{# A column's levels past its `most_levels` largest are pooled as (other), and so are any that have fewer
   than `fewest_rows`. `counts` is a relation that holds the job's counts already. #}
{% macro bins_query(job, counts=none, most_levels=none, fewest_rows=none, with_weights=false) -%}
{%- set wfs = warehouse_fs -%}
{%- set most_levels = most_levels or wfs.most_levels() -%}
{%- set backslash, quote = wfs.text('\\'), wfs.text('"') -%}
{{ wfs.opening_steps('bins', wfs.revised(job, named_levels=most_levels), counts) }},
-- Rank the levels of each column by their rows.
wfs_sized AS (
    SELECT *, sum(row_count) OVER (PARTITION BY feature, bin) AS bin_rows
    FROM wfs_counts
    WHERE kind <> 'other' AND NOT is_code
),
wfs_ranked AS (
    SELECT feature, kind, lower_cut, upper_cut, class,
        copies * row_count AS row_count, copies * weight AS weight,
        CASE
            WHEN highest IS NOT NULL OR bin IS NULL THEN bin
            {%- if job.special %}
            WHEN {{ wfs.is_special_bin() }} THEN bin
            {%- endif %}
            WHEN copies > 1{{ ' OR bin_rows < %s' % fewest_rows if fewest_rows else '' }}
                THEN '{{ wfs.other_level() }}'
            WHEN dense_rank() OVER (
                PARTITION BY feature
                ORDER BY CASE WHEN highest IS NULL AND bin <> '{{ wfs.other_level() }}'
                    THEN bin_rows ELSE 0 END DESC, bin
            ) > {{ most_levels }} THEN '{{ wfs.other_level() }}'
            ELSE bin
        END AS bin
    FROM wfs_sized
),
wfs_pooled AS (
    SELECT feature, kind, bin, class, max(lower_cut) AS lower_cut, max(upper_cut) AS upper_cut,
        sum(row_count) AS row_count, sum(weight) AS weight
    FROM wfs_ranked
    GROUP BY feature, kind, bin, class
),
{{ wfs.job_event_steps(job, 'wfs_events', 'wfs_pooled',
    ['feature', 'kind', 'bin', 'class', 'lower_cut', 'upper_cut', 'row_count', 'weight'],
        'weight') }},
-- Each class's rows, as a member of a JSON object.
wfs_labelled AS (
    SELECT *,
        concat('"', replace(replace(class, {{ backslash }}, {{ wfs.text('\\\\') }}),
            {{ quote }}, {{ wfs.text('\\"') }}),
            '": ', {{ wfs.to_text('row_count') }}) AS class_count
    FROM wfs_events
),
wfs_bins AS (
    SELECT feature, kind, bin, max(lower_cut) AS lower_cut, max(upper_cut) AS upper_cut,
        sum(row_count) AS row_count, sum(weight) AS bin_weight,
        sum(CASE WHEN is_event THEN l.row_count WHEN NOT is_event THEN 0 END) AS events,
        sum(CASE WHEN is_event THEN weight WHEN NOT is_event THEN 0 END) AS event_weight,
        sum(CASE WHEN NOT is_event THEN weight WHEN is_event THEN 0 END) AS other_weight,
        {{ wfs.sorted_array('class_count') }} AS class_counts
    FROM wfs_labelled l
    GROUP BY feature, kind, bin
),
wfs_beside_totals AS (
    SELECT *,
        sum(event_weight) OVER (PARTITION BY feature) AS all_events,
        sum(other_weight) OVER (PARTITION BY feature) AS all_others,
        sum(event_weight + other_weight) OVER (PARTITION BY feature) AS all_weight,
        sum(row_count) OVER (PARTITION BY feature) AS all_rows
    FROM wfs_bins
)
SELECT feature, bin, {{ wfs.cut_as_written(job, 'lower_cut') }} AS {{ wfs.quote('lower') }},
    {{ wfs.cut_as_written(job, 'upper_cut') }} AS {{ wfs.quote('upper') }},
    CAST(row_count AS bigint) AS {{ wfs.quote('rows') }}, {{ wfs.to_bigint('events') }} AS events,
    event_weight / (event_weight + other_weight) AS event_rate,
    {{ wfs.woe('event_weight', 'other_weight', 'all_events', 'all_others', 'all_weight / all_rows') }} AS woe,
    kind, concat('{', {{ wfs.joined('class_counts', ', ') }}, '}') AS class_rows
    {{- ', bin_weight' if with_weights else '' }}
FROM wfs_beside_totals
{{ wfs.order_by(['feature', 'CASE WHEN bin IS NULL THEN 1 ELSE 0 END', wfs.quote('upper')
    ~ ' NULLS LAST', 'bin']) }}
{%- endmacro %}

{# The part of `counts` that is about some features, as it would follow FROM. #}
{% macro counts_of(counts, features) -%}
    (SELECT * FROM {{ counts }}
        WHERE {{ warehouse_fs.is_among('feature', features) if features else 'false' }}) AS chosen
{%- endmacro %}

{% macro condensed_features_query(counts) -%}
SELECT DISTINCT feature FROM {{ counts }} WHERE copies > 1
{%- endmacro %}

{# The features whose counts show nothing but whole numbers. #}
{% macro whole_numbers_query(counts) -%}
SELECT feature
FROM {{ counts }}
WHERE kind = 'numeric' AND highest IS NOT NULL
GROUP BY feature
HAVING bool_and(highest = floor(highest) AND coalesce(lowest = floor(lowest), false))
{%- endmacro %}

{# For the target's mean in each bin: its range, and a row's weight times its target above an origin. #}
{% macro target_range_query(job) -%}
{%- set wfs = warehouse_fs -%}
{%- set outcome = wfs.revised(job.target, alias='x1', is_number=true) -%}
{%- set value = wfs.as_number('x1', outcome.type) -%}
SELECT min({{ value }}) AS lowest, max({{ value }}) AS highest
FROM ({{ wfs.source_rows(wfs.revised(job, columns=[outcome], segments=[])) }}) AS scored
{%- endmacro %}

{% macro amount_above(job, origin) -%}
    {%- set wfs = warehouse_fs -%}
    {%- set amount = wfs.as_number(wfs.quote(job.target.name), job.target.type) -%}
    ({{ amount }} - {{ wfs.number(origin) }})
        {{- ' * ' ~ wfs.to_double(wfs.quote(job.weight)) if job.weight else '' }}
{%- endmacro %}
