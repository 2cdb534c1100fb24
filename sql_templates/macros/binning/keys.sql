{# Whether a feature is a key, by its values and, where those cannot tell, by its name. The answer is the
   rule's `key_values`: how many whole numbers it holds in a dense run, or else one of these signs. #}

{% macro key_signs() %}
    {{ return({'named': 0, 'named_as_personal': -1, 'long_numbers': -2, 'named_as_postcode': -3}) }}
{% endmacro %}

{# A key has this many values or more... #}
{% macro fewest_key_values() %}{{ return(100) }}{% endmacro %}

{# ... and, unless it is a person's, no more than this many rows for each. #}
{% macro most_rows_per_key() %}{{ return(20) }}{% endmacro %}

{# Whole numbers of up to this many values are also tried as levels. #}
{% macro most_codes() %}{{ return(1000) }}{% endmacro %}

{# Doubles hold every whole number up to here. #}
{% macro largest_exact() %}{{ return(warehouse_fs.number(2 ** 53)) }}{% endmacro %}

{% macro name_patterns() %}
    {%- set person = '(cust|customer|client|user|member|subscriber|patient|employee|person|visitor|applicant|'
        ~ 'borrower|acct|account|card|device|household|passport)' -%}
    {%- set thing = '(order|invoice|loan|policy|contract|application|transaction|ticket|parcel|serial|case|'
        ~ 'claim|session|record|row|reference|tracking)' -%}
    {%- set contact = '((home|work|cell|mobile|contact|customer|user)[ _.-]?)?'
        ~ '(e-?mail|(tele)?phone|mobile|msisdn|ssn|iban|imei)([ _.-]?(no|num|number|address))?' -%}
    {%- set label = '[ _.-]?(id|no|nr|nbr|num|number|key|ref)' -%}
    {{ return({
        'personal': '(?i)^(%s|%s)$|%s%s$' % (contact, person, person, label),
        'key': '(^|[^A-Za-z])(id|Id|ID|key|Key|KEY|uuid|guid|UUID|GUID)$|[a-z](Id|ID|Key)$',
        'numbered_thing': '(?i)%s%s$' % (thing, label),
        'postcode': '(?i)(^|[^a-z])(zip|post(al)?[ _.-]?code|zip[ _.-]?code|postal|plz)([^a-z]|$)',
        'amount': '(?i)amount|amnt|amt|price|income|revenue|balance|salary|value|cost|total|sales|spend|'
            ~ 'turnover|assets|limit|cents|bytes|population|time|date',
    }) }}
{% endmacro %}

{# A condition on `feature`: its name is of one of these sorts. It is none if no feature's is. #}
{% macro is_named_as(job, sorts) %}
    {%- set patterns = warehouse_fs.each(warehouse_fs.name_patterns().get, sorts) -%}
    {%- if job.long -%}
        {%- set tests = [] -%}
        {%- for pattern in patterns -%}
            {%- do tests.append(warehouse_fs.matches('feature', pattern)) -%}
        {%- endfor -%}
        {{ return(tests | join(' OR ')) }}
    {%- endif -%}
    {%- set names = [] -%}
    {%- for pattern in patterns %}{% for column in job.columns if modules.re.search(pattern, column.name) -%}
        {%- do names.append(column.name) -%}
    {%- endfor %}{% endfor -%}
    {{ return(warehouse_fs.is_among('feature', names | unique(true)) if names else none) }}
{% endmacro %}

{# The same for the features whose kind the user gave, and so vouched for. #}
{% macro is_vouched_for(job) %}
    {%- set patterns = job.long.numeric + job.long.categorical if job.long else [] -%}
    {%- if patterns %}{{ return(warehouse_fs.matches_names('feature', patterns)) }}{% endif -%}
    {%- set names = job.columns | selectattr('is_overridden') | map(attribute='name') | list -%}
    {{ return(warehouse_fs.is_among('feature', names) if names and not job.long else none) }}
{% endmacro %}

{# From the `feature_facts` (fitted.sql). How many levels a column has is not known yet, so a name only marks
   it for the verdict. Numbers of eight digits or more, all about as long, are account or phone numbers,
   unless they are round, as amounts are, or lie where seconds since 1970 do. #}
{% macro key_values(job) -%}
    {%- set wfs, signs = warehouse_fs, warehouse_fs.key_signs() -%}
    {%- set shortest_long_number, first_second, last_second = '1e7', 9e8, 2.2e9 -%}
    {%- set distinct_values = 'coalesce(counted_values, all_values)' -%}
    {%- set span = wfs.sure_span('top - bottom', 'greatest(top, -bottom)') -%}
    {%- set is_vouched_for, is_amount = wfs.is_vouched_for(job), wfs.is_named_as(job, ['amount']) -%}
    {%- set is_personal = wfs.is_named_as(job, ['personal']) -%}
    {%- set is_key = wfs.is_named_as(job, ['key', 'numbered_thing']) -%}
    {%- set is_postcode = wfs.is_named_as(job, ['postcode']) -%}
    CASE
            {%- if is_postcode %}
            WHEN {{ is_postcode }} THEN {{ signs.named_as_postcode }}
            {%- endif %}
            WHEN kind IN ('temporal', 'other') OR (is_numeric AND fractions > 0) THEN NULL
            WHEN is_numeric AND {{ wfs.is_counter(distinct_values, 'all_present', span) }}
                THEN {{ distinct_values }}
            {%- if is_vouched_for %}
            WHEN {{ is_vouched_for }} THEN NULL
            {%- endif %}
            WHEN is_numeric AND {{ distinct_values }} < {{ wfs.fewest_key_values() }}
                AND {{ wfs.are_values_exact() }} THEN NULL
            {%- if is_personal %}
            WHEN {{ is_personal }} THEN {{ signs.named_as_personal }}
            {%- endif %}
            WHEN is_numeric AND all_values <= {{ wfs.most_codes() }} AND {{ wfs.are_values_exact() }}
                AND all_present > {{ wfs.most_rows_per_key() }} * {{ distinct_values }} THEN NULL
            {%- if is_key %}
            WHEN {{ is_key }} THEN {{ signs.named }}
            {%- endif %}
            WHEN NOT is_numeric OR round_values * 2 > all_values{{ ' OR ' ~ is_amount if is_amount else '' }}
                THEN NULL
            {%- for unit in [1, 1e3, 1e6, 1e9] %}
            WHEN bottom > {{ '%.1e' % (first_second * unit) }}
                AND top < {{ '%.1e' % (last_second * unit) }} THEN NULL
            {%- endfor %}
            WHEN (bottom >= {{ shortest_long_number }} AND top < 10 * bottom)
                OR (top > {{ wfs.largest_exact() }} AND bottom < -{{ wfs.largest_exact() }})
                THEN {{ signs.long_numbers }}
        END
{%- endmacro %}

{# Whether most of a feature's buckets are known to hold one value each. #}
{% macro are_values_exact() -%}
    single_values * 10 >= all_values * 7
{%- endmacro %}
