{# What dbt projects call. Only these macros look a relation up; docs.yml describes their arguments. #}

{% macro score(relation, target) %}
    {{ return(warehouse_fs.on_relation(warehouse_fs.score_query, relation, target, kwargs)) }}
{% endmacro %}

{% macro bins(relation, target) %}
    {{ return(warehouse_fs.on_relation(warehouse_fs.bins_query, relation, target, kwargs)) }}
{% endmacro %}

{% macro counts(relation, target) %}
    {{ return(warehouse_fs.on_relation(warehouse_fs.stored_counts_query, relation, target, kwargs)) }}
{% endmacro %}

{% macro drift(relation, by, target=none, period='month') %}
    {{ return(warehouse_fs.on_relation(warehouse_fs.drift_query, relation, target, dict(kwargs, by=[by], period=period, reference=true))) }}
{% endmacro %}

{% macro score_counts(counts, event=none, by=[]) %}
    {%- set job = warehouse_fs.job_for_counts(event, warehouse_fs.as_list(by)) -%}
    {{ return(warehouse_fs.score_query(job, warehouse_fs.merged_counts(job, counts))) }}
{% endmacro %}

{% macro bins_counts(counts, event=none) %}
    {%- set job = warehouse_fs.job_for_counts(event, []) -%}
    {{ return(warehouse_fs.bins_query(job, warehouse_fs.merged_counts(job, counts))) }}
{% endmacro %}

{% macro job_for_counts(event, by) %}
    {%- do warehouse_fs.check_adapter() -%}
    {{ return(warehouse_fs.job(none, {}.fromkeys(by, 'string'), features=[], by=by, event=event)) }}
{% endmacro %}

{% macro check_adapter() %}
    {%- if adapter.type() not in ['duckdb', 'spark'] -%}
        {{ exceptions.raise_compiler_error("warehouse_fs has not been run on the " ~ adapter.type()
            ~ " adapter, so its results there cannot be trusted. Use dbt-duckdb or dbt-spark.") }}
    {%- endif -%}
{% endmacro %}

{# The SQL that `query` writes for a relation. Until the relation exists, a stand-in that compiles but cannot run. #}
{% macro on_relation(query, relation, target, options) %}
    {%- do warehouse_fs.check_adapter() -%}
    {%- if relation is string or relation.is_cte -%}
        {{ exceptions.raise_compiler_error("warehouse_fs reads a relation's columns from the warehouse, so it needs a ref() or source() that is not ephemeral. In a test, use the argument rows_where in place of the where config.") }}
    {%- endif -%}
    {%- set stored = execute and (relation if relation.external else load_relation(relation)) -%}
    {%- if not stored %}{{ return('SELECT build_the_upstream_model_first FROM ' ~ relation) }}{% endif -%}
    {%- set types = {} -%}
    {%- for row in run_query(warehouse_fs.spell('DESCRIBE', 'DESCRIBE QUERY') ~ ' SELECT * FROM ' ~ relation) -%}
        {%- do types.update({row[0] | string: row[1]}) -%}
    {%- endfor -%}
    {%- set arguments = warehouse_fs.dbt_arguments(types, target, options) -%}
    {{ return(query(warehouse_fs.job(relation | string, types, is_computed=stored.is_view, **arguments))) }}
{% endmacro %}

{# The arguments of `job`, with each name resolved against the relation's columns. #}
{% macro dbt_arguments(types, target, options) %}
    {%- set known = ['features', 'exclude', 'categorical', 'numeric', 'where', 'weight', 'count', 'bins', 'event',
                     'long', 'name_column', 'value_column', 'by', 'period', 'reference', 'cuts'] -%}
    {%- for name in options if name not in known -%}
        {{ exceptions.raise_compiler_error('warehouse_fs has no argument named %r. Choose from: %s.' % (name, known | join(', '))) }}
    {%- endfor -%}
    {%- set arguments = dict(options, target=target, by=warehouse_fs.find_columns(options.get('by'), types)) -%}
    {%- for role in ['target', 'weight', 'count'] if arguments.get(role) -%}
        {%- do arguments.update({role: warehouse_fs.find_columns([arguments[role]], types)[0]}) -%}
    {%- endfor -%}
    {%- set long = [arguments.pop('name_column', none), arguments.pop('value_column', none)] -%}
    {%- set is_long = options.get('long') or long[0] or long[1] -%}
    {%- do arguments.update(long=is_long and warehouse_fs.find_columns([long[0] or 'feature_name', long[1] or 'feature_value'], types)) -%}
    {%- for choice in ['features', 'exclude', 'categorical', 'numeric'] -%}
        {%- do arguments.update({choice: warehouse_fs.as_list(options.get(choice)) if is_long else warehouse_fs.find_columns(options.get(choice), types)}) -%}
    {%- endfor -%}
    {%- if is_long %}{{ return(arguments) }}{% endif -%}

    {%- set taken = arguments.exclude + arguments.by + [arguments.target, arguments.get('weight'), arguments.get('count')] -%}
    {%- do arguments.update(features=(arguments.features or types) | reject('in', taken) | list) -%}
    {%- if not arguments.features %}{{ exceptions.raise_compiler_error('No columns are left to score. Check features and exclude.') }}{% endif -%}
    {%- if options.get('cuts') is not none -%}
        {%- do arguments.update(cuts={}) -%}
        {%- for name, cuts in options.cuts.items() %}{% do arguments.cuts.update({warehouse_fs.find_columns([name], types)[0]: cuts}) %}{% endfor -%}
        {%- for name in arguments.features if name not in arguments.cuts and warehouse_fs.column(name, types[name], arguments.categorical).is_number -%}
            {{ exceptions.raise_compiler_error('%r holds numbers or dates, but has no cuts. Give it some, call it categorical, or exclude it.' % name) }}
        {%- endfor -%}
    {%- endif -%}
    {{ return(arguments) }}
{% endmacro %}

{% macro find_columns(names, types) %}
    {%- set found = [] -%}
    {%- for name in warehouse_fs.as_list(names) -%}
        {%- set before = found | length -%}
        {%- for column in types if (column == name if name in types else modules.re.match(warehouse_fs.name_pattern([name]), column)) -%}
            {%- do found.append(column) -%}
        {%- endfor -%}
        {%- if found | length == before -%}
            {{ exceptions.raise_compiler_error('There is no column named %r. Choose from: %s.' % (name, types | join(', ') | truncate(400))) }}
        {%- endif -%}
    {%- endfor -%}
    {{ return(found | unique(case_sensitive=true) | list) }}
{% endmacro %}

{% macro as_list(names) %}
    {{ return([names] if names is string else names or []) }}
{% endmacro %}
