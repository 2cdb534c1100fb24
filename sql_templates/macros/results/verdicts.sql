{# Measures to verdicts, each with its reason. docs/methods.md explains the rules.
   A rule is (verdict, condition, reason), and a reason alternates between words and SQL for figures. #}

{% macro unusable_rules(job) %}
    {%- set wfs, signs = warehouse_fs, warehouse_fs.key_signs() -%}
    {%- set grouped = (job.binning.columns.items() if job.binning else []) | selectattr('1.groups') | list -%}
    {%- set is_ungrouped = ' AND NOT ' ~ wfs.is_among('feature', grouped | map('first'))
        if grouped else '' -%}
    {%- set has_levels = "kind = 'categorical' AND coalesce(key_values, 0) <> " ~ signs.named_as_postcode
        ~ '\n                AND levels >= ' -%}
    {%- set has_many = has_levels ~ wfs.fewest_key_values() -%}
    {%- set has_some = has_levels ~ wfs.fewest_key_values() // 5 -%}
    {%- set seldom_repeats = 'present <= %d * levels' % wfs.most_rows_per_key() -%}
    {%- set contact = '^([^@ ]+@[^@ ]+[.][A-Za-z]+|[+][0-9][0-9 ().-]{8,}|'
        ~ '[(]?[0-9]{3}[) .-]+[0-9]{3}[ .-][0-9]{4})$' -%}
    {%- set way_out = ': mark it categorical to score its levels' -%}
    {%- set distinct = ['', 'levels', ' distinct values in ', 'present', ' rows'] -%}
    {%- set one_class_each = '{0} >= {2} AND {1} * 100 >= {0} * 99\n                '
        ~ 'AND target_entropy > 0 AND ranking_gain * 2 >= target_entropy' -%}
    {{ return([
        ('unsupported', "kind = 'other'", ['nested or binary values are not scored']),
        ('constant', 'missing = row_count', ['every value is missing']),
        ('constant', 'bins = 1 AND NOT coalesce(has_range, false)' ~ is_ungrouped,
            ['one value in all ', 'row_count', ' rows']),
        ('identifier', 'key_values > 0',
            ['', 'key_values', ' distinct whole numbers in a dense run, like a row number']),
        ('identifier', 'key_values = %d' % signs.long_numbers,
            ['long whole numbers, like account or phone numbers: mark it numeric if they are amounts']),
        ('identifier', "kind = 'numeric' AND key_values IN (%d, %d)" % (signs.named, signs.named_as_personal),
            ['whole numbers named as an ID' ~ way_out]),
        ('identifier', has_many ~ ' AND levels * 2 >= present', distinct),
        ('identifier', has_some ~ ' AND levels * 20 >= present * 19', distinct),
        ('identifier', '%s\n                AND %s\n                AND %s'
            % (has_some, wfs.matches('first_level', contact), wfs.matches('last_level', contact)),
            ['', 'levels', ' email addresses or phone numbers']),
        ('identifier', '%s AND (key_values = %d\n                OR (key_values = %d AND %s))'
            % (has_many, signs.named_as_personal, signs.named, seldom_repeats),
            ['', 'levels', ' values named as an ID' ~ way_out]),
        ('identifier', '%s AND %s\n                AND squared_rows / present - %s / levels < 0.25'
            % (has_many, seldom_repeats, wfs.to_double('present')),
            ['', 'levels', ' values with about as few rows each, like a key that repeats']),
        ('identifier', has_many ~ ' AND '
            ~ one_class_each.format('repeated_bins', 'pure_repeated_bins', wfs.fewest_key_values()),
            ['', wfs.nearest_integer('pure_repeated_bins'), ' of its ', 'levels',
             ' values repeat with one class each, like a customer key']),
        ('identifier', "lives_in = 'codes' AND "
            ~ one_class_each.format('repeated_codes', 'pure_repeated_codes', wfs.fewest_key_values()),
            ['', wfs.nearest_integer('pure_repeated_codes'),
                ' values repeat with one class each, like a customer key']),
    ]) }}
{% endmacro %}

{# A field that is filled in after the event: other rows hold one default value or none, and nearly all that
   hold anything else are events, by odds of ten million to one. With more classes, a few of them are
   filled. #}
{% macro is_filled_after() -%}
    {%- set wfs = warehouse_fs -%}
    {%- set stray_rows, stray_share, most_strays, most_off_default =
        wfs.each(wfs.number, [2, 0.04, 0.075, 0.02]) -%}
    {%- set most_classes, least_evidence = 3, 16 -%}
    default_values <= 1 AND filled < 1 AND filled_classes BETWEEN 1 AND {{ most_classes }}
                AND (fills_event OR filled_prior <= 0.5) AND (filled_classes = 1 OR filled_prior <= 0.25)
                AND exceptions <= least({{ stray_rows }} / effective_rows + {{ stray_share }} * filled,
                    {{ most_strays }} * filled)
                AND exceptions <= {{ most_off_default }} * (1 - filled_prior)
                AND effective_rows * ({{ wfs.surprise('exceptions', 'filled * (1 - filled_prior)') }}
                    + {{ wfs.surprise('(filled - exceptions)', 'filled * filled_prior') }})
                    >= {{ least_evidence }} * row_count / effective_rows
{%- endmacro %}

{% macro usable_rules(has_saved_woe) %}
    {%- set wfs = warehouse_fs -%}
    {%- set reversed_z = -4 -%}
    {#- In a small table, a strong honest effect leaves a number's end bins pure too. -#}
    {%- set fewest_in_pure_range = 200 -%}
    {%- set explained = wfs.percent('ranking_gain / target_entropy') -%}
    {%- set rules = [
        ('suspicious', 'is_real AND ranking_gain * 10 >= target_entropy * 9',
            ['may leak the target: it alone explains ', explained, '% of it']),
        ('suspicious', "is_real AND classes = 2 AND pure_event_share >= 0.5\n                "
            ~ "AND (kind = 'categorical' OR pure_event_rows >= %d)" % fewest_in_pure_range,
            ['may leak the target: ', wfs.percent('pure_event_share'),
             '% of the events are in bins that hold only events']),
        ('suspicious', wfs.is_filled_after(),
            ['may leak the target: it is empty or at its default except for ',
                wfs.percent('filled'), '% of the rows, and ',
             wfs.percent('(1 - exceptions / filled)'), '% of those ',
             "CASE WHEN fills_event THEN 'are events' WHEN filled_classes = 1 THEN 'are of one class'"
                ~ "\n                ELSE 'are of a few classes' END",
             '. Is it filled in after the outcome?']),
        ('noise', 'NOT is_real', ['too little evidence in ', 'row_count', ' rows']),
        ('suspicious', 'classes = 2 AND ranges_apart',
            ['may leak the target: the two classes have ranges that do not overlap']),
    ] -%}
    {%- if has_saved_woe -%}
        {%- do rules.append(('reversed', 'gini_z < %d' % reversed_z,
            ['its effect has reversed since the bins were saved: their WoE gives a Gini of ',
                wfs.percent('gini'), '%'])) -%}
    {%- endif -%}
    {{ return(rules + [
        ('weak', 'ranking_gain * 500 < target_entropy',
            ['real, but explains under 0.2% of the target', wfs.where_it_lives()]),
        ('useful', 'true', ['explains ', explained, '% of the target', wfs.where_it_lives()]),
    ]) }}
{% endmacro %}

{# shortlisting/screening.py knows columns by the words for codes here, and for towers below. #}
{% macro where_it_lives() -%}
    CASE lives_in
                WHEN 'codes' THEN ' as levels, and little in order: mark it categorical'
                {%- for tail in warehouse_fs.tails() %}
                WHEN '{{ tail.name }}'
                    THEN ', in a thin tail: its {{ tail.end }} {{ '%g' % (100 / tail.one_in) }}% of values'
                {%- endfor %}
                ELSE '' END
{%- endmacro %}

{# Steps from `wfs_strengths` to `wfs_verdicts`. Columns tower over the rest if they stand above a cliff: the
   last of them explains a quarter of the target, and far more than the next. #}
{% macro verdict_steps(job, segments) -%}
{%- set wfs = warehouse_fs -%}
{%- set unusable = wfs.unusable_rules(job) -%}
{%- set rules = unusable + wfs.usable_rules(wfs.has_saved_woe(job)) -%}
{%- set least_tower_share, cliff_ratio = wfs.each(wfs.number, [0.25, 2.4]) -%}
{%- set fewest_rows = 100 -%}
{%- set peers = 'PARTITION BY ' ~ (segments + ['is_usable']) | join(', ') -%}
-- The first rule that matches gives the verdict and its reason.
wfs_judged AS (
    SELECT wfs_strengths.*,
        CASE
            {%- for verdict, condition, reason in rules[:-1] %}
            WHEN {{ condition }} THEN {{ loop.index }}
            {%- endfor %}
            ELSE {{ rules | length }}
        END AS rule_number
    FROM wfs_strengths
),
wfs_reasoned AS (
    SELECT {{ wfs.listed(segments + ['feature', 'kind', 'row_count', 'missing'] + wfs.score_measures()
        + wfs.ordering_measures(job).values() | list) }},
        rule_number > {{ unusable | length }} AS is_usable,
        {{ wfs.element(wfs.text_array(rules | map('first')), 'rule_number') }} AS verdict,
        CASE rule_number
            {%- for verdict, condition, reason in rules %}
            {%- set parts = [] %}
            {%- for part in reason if part %}
                {%- do parts.append(wfs.text(part) if reason.index(part) is even else wfs.to_text(part)) %}
            {%- endfor %}
            WHEN {{ loop.index }} THEN {{ parts[0] if parts | length == 1 else 'concat(%s)'
                % parts | join(',\n                ') }}
            {%- endfor %}
        END AS plain_reason
    FROM wfs_judged
),
wfs_cliffs AS (
    SELECT wfs_reasoned.*,
        CASE WHEN ranking_gain >= {{ least_tower_share }} * target_entropy AND row_count >= {{ fewest_rows }}
            AND ranking_gain >= {{ cliff_ratio }} * lead(ranking_gain)
                OVER ({{ peers }} ORDER BY ranking_gain DESC)
            AND row_number() OVER ({{ peers }} ORDER BY ranking_gain DESC) * 3 <= count(*) OVER ({{ peers }})
            THEN ranking_gain END AS cliff
    FROM wfs_reasoned
),
wfs_verdicts AS (
    SELECT wfs_cliffs.*,
        CASE WHEN verdict = 'useful' AND ranking_gain >= min(cliff) OVER ({{ peers }})
            THEN concat(plain_reason,
                ', far more than most: a leak, unless it is known before the outcome. Is it?')
            ELSE plain_reason END AS reason
    FROM wfs_cliffs
)
{%- endmacro %}

{# A share as a percentage with one decimal, printed alike on every engine. #}
{% macro percent(share) -%}
    {{ warehouse_fs.one_decimal('100 * %s + 1e-9' % share) }}
{%- endmacro %}
