{# From fine counts to a rule for each feature, with equal rows in each bin. A rule has:

   is_numeric  whether the feature is cut, or else has a bin for each level
   cuts        its cut points, and then infinity
   key_values  a sign that it is a key (keys.sql)
   tail_cuts   where each of its `tails` ends
   has_codes   whether its whole numbers are few enough to be tried as levels too #}

{% macro rule_columns() %}
    {{ return(['is_numeric', 'cuts', 'key_values', 'tail_cuts', 'has_codes']) }}
{% endmacro %}

{# The thin ends of a number, in which an effect may hide from ten bins. Each holds one row in `one_in`. #}
{% macro tails() %}
    {%- set tails = [] -%}
    {%- for end in ['lowest', 'highest'] %}{% for one_in in [800, 200, 50] -%}
        {%- do tails.append({'end': end, 'one_in': one_in, 'name': '%s_%d' % (end, one_in)}) -%}
    {%- endfor %}{% endfor -%}
    {{ return(tails) }}
{% endmacro %}

{# The step `name`: the fine counts with the numbers that text spells, and the rows that the cuts go by. #}
{% macro parsed_step(job, name, fine) -%}
{%- set wfs = warehouse_fs -%}
{%- set has_text = wfs.has_text(job) -%}
{%- if has_text -%}
{{ name }}_text AS (
    SELECT {{ wfs.listed(wfs.fine_columns(job)) }},
        {{ wfs.parsed('level') }} AS spelt,
        level IS NOT NULL AND {{ wfs.is_word('level') }} AS is_word
    FROM {{ fine }}
),
{% endif -%}
{%- set read = name ~ '_text' if has_text else fine -%}
{%- if job.special -%}
{{ name }}_special AS (
    SELECT c.*, {{ wfs.special_of_count(job) }} AS special
    FROM {{ read }} c
),
{% endif -%}
{{ name }} AS (
    SELECT {{ wfs.broadcast('p') if job.period else '' }}c.feature, kind, level,
        {{ wfs.leading(wfs.segment_keys(job)) }}class,
        row_count, weight, squares, copies, distinct_values,
        {%- for column in ['bucket', 'lowest', 'highest'] %}
        {%- set value = 'coalesce(%s, spelt)' % column if has_text else column %}
        {%- set value = 'CASE WHEN special IS NULL THEN %s END' % value if job.special else value %}
        {{ value }}{{ '' if value == column else ' AS ' ~ column }},
        {%- endfor %}
        {{- ' special,' if job.special else '' }}
        {%- if has_text %}
        CASE WHEN is_word THEN copies * row_count ELSE 0 END AS word_rows,
        CASE WHEN is_word AND {{ wfs.matches('level', '[0-9]') }} THEN 1 ELSE 0 END AS coded_words,
        {%- endif %}
        {%- if job.period %}
        p.is_baseline, p.period_rank,
        {%- endif %}
        {{ wfs.to_double('CASE WHEN p.is_baseline THEN row_count END' if job.period else 'row_count') }}
            AS cut_rows
    FROM {{ name ~ '_special' if job.special else read }} c
    {%- if job.period %}
    {{ wfs.join_periods(job) }}
    {%- endif %}
)
{%- endmacro %}

{% macro value_facts(job) %}
    {{ return(['distinct_values', 'word_rows', 'coded_words'] if warehouse_fs.has_text(job)
        else ['distinct_values']) }}
{% endmacro %}

{% macro has_text(job) %}
    {{ return('text' in job.columns | map(attribute='type') | list) }}
{% endmacro %}

{# Steps to `name`, with a row for each feature and its rule. #}
{% macro quantile_rule_steps(job, name, fine) -%}
{%- set wfs = warehouse_fs -%}
{{ wfs.parsed_step(job, name ~ '_parsed', fine) }},
{{ name }}_values AS (
    SELECT feature, kind, sum(cut_rows) AS value_rows,
        CASE WHEN sum(cut_rows) > 0 THEN max(highest) END AS number, min(lowest) AS lowest,
        {%- if wfs.has_text(job) %}
        sum(word_rows) AS word_rows, max(coded_words) AS coded_words,
        {%- endif %}
        max(distinct_values) AS distinct_values
    FROM {{ name }}_parsed
    GROUP BY feature, kind, bucket
),
{{ wfs.cut_steps(name ~ '_cuts', name ~ '_values', job.bins, ['kind', 'lowest'] + wfs.value_facts(job)) }},
{{ name }}_facts AS (
    SELECT feature, kind, {{ wfs.feature_facts(job) }}
    FROM {{ name }}_cuts
    GROUP BY feature, kind
),
{{ wfs.kind_step(job, name ~ '_kinds', name ~ '_facts', ['feature', 'kind']) }},
{{ name }} AS (
    SELECT feature, kind, bottom, top,
        {{ wfs.fitted_rule(job) }}
    FROM {{ name }}_kinds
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
{{ wfs.parsed_step(job, 'wfs_parsed', fine) }},
-- One of each bucket's counts stands for the bucket.
wfs_values AS (
    SELECT {{ wfs.listed(kept) }},
        sum(cut_rows) OVER ({{ bucket }}) AS value_rows,
        CASE WHEN sum(cut_rows) OVER ({{ bucket }}) > 0
            AND row_number() OVER ({{ bucket }} ORDER BY class) = 1
            THEN max(highest) OVER ({{ bucket }}) END AS number
    FROM wfs_parsed
),
{{ wfs.cut_steps('wfs_cuts', 'wfs_values', job.bins, kept[1:]) }},
wfs_facts AS (
    SELECT {{ wfs.listed(wfs.ruled_columns(job)) }},
        {{ wfs.feature_facts(job, ' OVER (PARTITION BY feature)') }}
    FROM wfs_cuts
),
{{ wfs.kind_step(job, 'wfs_kinds', 'wfs_facts', wfs.ruled_columns(job)) }},
-- How to bin each feature.
wfs_ruled AS (
    SELECT {{ wfs.listed(wfs.ruled_columns(job)) }},
        {{ wfs.fitted_rule(job) }}
    FROM wfs_kinds
)
{%- endmacro %}

{# What a rule goes by, as aggregates over a feature's values. #}
{% macro feature_facts(job, over='') -%}
    {%- set wfs = warehouse_fs -%}
    {{ wfs.sorted_array('cut', over) }} AS all_cuts,
        {{ wfs.to_double('max(value_count)' ~ over) }} AS all_values,
        max(present){{ over }} AS all_present,
        {{ wfs.to_double('max(distinct_values)' ~ over) }} AS counted_values,
        max(number){{ over }} AS top,
        min(coalesce(lowest, number)){{ over }} AS bottom,
        {%- if wfs.has_text(job) %}
        {{ wfs.to_double('sum(word_rows)' ~ over) }} AS all_words,
        max(coded_words){{ over }} AS has_coded_words,
        {%- endif %}
        {%- for tail in wfs.tails() %}
        {%- set is_below = 'rows_so_far * %d <= present' if tail.end == 'lowest'
            else '(present - rows_so_far + value_rows) * %d > present' %}
        max(CASE WHEN {{ is_below % tail.one_in }} THEN number END){{ over }}
            AS {{ tail.name }},
        {%- endfor %}
        {%- for name, test in {'single_values': 'lowest = number',
            'round_values': wfs.is_multiple('number', 100)}.items() %}
        {{ wfs.to_double('count(CASE WHEN %s THEN 1 END)' % test ~ over) }} AS {{ name }},
        {%- endfor %}
        count(CASE WHEN NOT ({{ wfs.is_whole('number') }}) THEN 1 END){{ over }} AS fractions
{%- endmacro %}

{# A feature that the user cut (by_hand.sql) was counted by bin, so it shows no tail, code or key. #}
{% macro fitted_rule(job) -%}
    {%- set wfs = warehouse_fs -%}
    {%- set infinity = wfs.number('inf') -%}
    {%- set is_free = 'NOT ' ~ wfs.is_among('feature', job.cuts) if job.cuts else none -%}
    {%- set if_free = 'CASE WHEN ' ~ is_free.replace('%', '%%') ~ ' THEN %s END' if is_free else '%s' -%}
    {%- set tails = [] -%}
    {%- for tail in wfs.tails() %}{% do tails.append(if_free % tail.name) %}{% endfor -%}
    is_numeric,
        CASE WHEN all_values = 0 THEN {{ wfs.array([infinity]) }}
            {%- for feature, cuts in job.cuts.items() %}
            WHEN feature = {{ wfs.text(feature) }} THEN {{ wfs.cuts_array(cuts) }}
            {%- endfor %}
            {%- if job.period %}
            -- If the baseline has one value, leave a bin on each side for those of other periods.
            WHEN all_values = 1 AND abs(top) < 1e300
                THEN {{ wfs.array(['top - greatest(abs(top) * 1e-12, 1e-300)', 'top', infinity]) }}
            {%- endif %}
            ELSE all_cuts END AS cuts,
        {{ wfs.to_bigint(if_free % wfs.key_values(job)) }} AS key_values,
        {{ wfs.array(tails) }} AS tail_cuts,
        is_numeric AND coalesce(kind, 'numeric') = 'numeric' AND fractions = 0
            AND all_values BETWEEN {{ job.bins + 1 }} AND {{ wfs.most_codes() }}
                AND {{ wfs.are_values_exact() }}{{ ' AND ' ~ is_free if is_free else '' }} AS has_codes
{%- endmacro %}

{# The step from a feature's facts to the same with `is_numeric`. Text is numeric if it spells only numbers;
   or many numbers beside words that hold no digit, such as "see invoice". A few integers that are too long
   for doubles are codes. #}
{% macro kind_step(job, name, facts, keep) -%}
{%- set wfs = warehouse_fs -%}
{%- set fewest_among_words, most_words_per_number = 20, 3 -%}
{{ name }} AS (
    SELECT {{ wfs.listed(keep + ['all_cuts', 'all_values', 'all_present', 'counted_values', 'top', 'bottom',
        'single_values', 'round_values', 'fractions'] + wfs.tails() | map(attribute='name') | list) }},
        CASE
            {%- if job.cuts %}
            WHEN {{ wfs.is_among('feature', job.cuts) }} THEN true
            {%- endif %}
            WHEN kind = 'numeric' AND counted_values <= {{ wfs.most_codes() }}
                AND counted_values * 2 <= all_present
                AND greatest(top, -bottom) > {{ wfs.largest_exact() }} THEN false
            {%- if wfs.has_text(job) %}
            WHEN kind IS NULL AND all_words = 0 THEN all_values > 0
            WHEN kind IS NULL THEN has_coded_words = 0 AND all_values >= {{ fewest_among_words }}
                AND all_words <= {{ most_words_per_number }} * coalesce(all_present, 0)
            {%- endif %}
            ELSE kind IN ('numeric', 'temporal')
        END AS is_numeric
    FROM {{ facts }}
)
{%- endmacro %}
