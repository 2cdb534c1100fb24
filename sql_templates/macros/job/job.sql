{# A job is everything that the counting macros need to know. warehouse_fs/job.py explains each field.
   In dbt it is a dictionary with the same keys. #}

{# `types` gives the SQL type of each of the table's columns. For a long table, `long` names its two
   columns, and `features`, `exclude`, `categorical` and `numeric` are patterns for the names in its rows. #}
{% macro job(relation, types, target=none, features=[], exclude=[], categorical=[], numeric=[], where=none,
             weight=none, count=none, bins=10, event=none, long=none, by=[], period=none, baseline=none,
             binning=none, target_cuts=none, is_computed=false, special=none, cuts=none) %}
    {%- set wfs = warehouse_fs -%}
    {%- if bins is not integer or not 2 <= bins <= wfs.most_bins() -%}
        {{ exceptions.raise_compiler_error(
            'The number of bins must be a whole number from 2 to %d, not %s.' % (wfs.most_bins(), bins)) }}
    {%- endif -%}
    {%- if period not in [none, 'day', 'week', 'month'] -%}
        {{ exceptions.raise_compiler_error('The period must be day, week or month, not %s.' % period) }}
    {%- endif -%}

    {%- set columns, segments, special = [], [], wfs.special_values(special) -%}
    {%- for name in (long[1:] if long else features) -%}
        {%- set sql_type = wfs.type_name('text') if long and wfs.is_enum(types[name]) else types[name] -%}
        {%- set column = wfs.column(name, sql_type, categorical, numeric, 'x' ~ loop.index) -%}
        {%- if special and column.kind in [none, 'numeric'] -%}
            {%- do column.update(special=special if long else wfs.column_special(special, name)) -%}
        {%- endif -%}
        {%- do columns.append(wfs.as_binned(column, binning) if binning and not long else column) -%}
    {%- endfor -%}
    {%- for name in by -%}
        {%- do segments.append(wfs.column(name, types[name], alias='segment' ~ loop.index)) -%}
    {%- endfor -%}

    {{ return({
        'relation': relation, 'where': where, 'is_computed': is_computed,
        'columns': columns, 'segments': segments, 'period': period, 'baseline': baseline,
        'periods': 'wfs_periods',
        'target': wfs.column(target, types[target], categorical, numeric, 'class') if target else none,
        'target_cuts': target_cuts, 'event': event, 'weight': weight, 'count': count,
        'long': {'name_column': long[0], 'features': features, 'exclude': exclude,
                 'categorical': categorical, 'numeric': numeric} if long else none,
        'special': special, 'cuts': cuts or {}, 'merging': none,
        'bins': bins, 'binner': 'quantile', 'binning': binning, 'named_levels': none, 'survey': none,
    }) }}
{% endmacro %}

{# A job, or a column, with some of its fields changed. #}
{% macro revised(record) %}
    {%- for field in kwargs if field not in record.keys() -%}
        {{ exceptions.raise_compiler_error('There is no field named %r.' % field) }}
    {%- endfor -%}
    {{ return(dict(record, **kwargs)) }}
{% endmacro %}

{# Under given bins, a column is of the kind that its bins are. #}
{% macro as_binned(column, binning) %}
    {%- set is_cut = column.name in binning.columns and binning.columns[column.name].cuts is not none -%}
    {%- if column.kind == 'other' or (is_cut and column.kind == 'temporal') %}{{ return(column) }}{% endif -%}
    {%- if is_cut and column.type == 'text' and binning.columns[column.name].levels is not none -%}
        {{ return(warehouse_fs.revised(column, kind=none)) }}
    {%- endif -%}
    {{ return(warehouse_fs.revised(
        column, kind='numeric' if is_cut else 'categorical', is_number=is_cut and column.type != 'text')) }}
{% endmacro %}

{# A column's bins, and a job's binning, with nothing but cuts. #}
{% macro plain_bins(cuts) %}
    {{ return({'cuts': cuts, 'levels': none, 'groups': none}) }}
{% endmacro %}

{% macro plain_binning(columns) %}
    {{ return({'columns': columns, 'findings': {}, 'is_supervised': false, 'saved': none}) }}
{% endmacro %}

{# The job in batches of columns. #}
{% macro column_batches(job, size) %}
    {%- set batches = [] -%}
    {%- for columns in job.columns | batch(size) -%}
        {%- do batches.append(warehouse_fs.revised(job, columns=columns)) -%}
    {%- endfor -%}
    {{ return(batches) }}
{% endmacro %}

{% macro segment_keys(job) %}
    {{ return(job.segments | map(attribute='alias') | list) }}
{% endmacro %}

{# Whether the table is known to be small enough for exact cuts. #}
{% macro is_small(job) %}
    {{ return(job.survey is not none and job.survey.rows <= warehouse_fs.exact_rows()) }}
{% endmacro %}

{# Whether the statement itself must find out if the target needs bins, and cut them. #}
{% macro bins_target(job) %}
    {{ return(job.target is not none and job.target.kind in ['numeric', 'temporal']
        and job.target_cuts is none and job.survey is none and (job.binning is none or job.cuts != {})) }}
{% endmacro %}

{# The comment that opens a statement. Names are cut down to what is safe in a comment. #}
{% macro header(result, job) -%}
    {%- set longest_name = 60 -%}
    {%- set names = {
        'Table': job.relation if '(' not in job.relation else 'a query',
        'Target': job.target and job.target.name,
    } -%}
-- The result of `{{ result }}`, written by warehouse-fs {{ warehouse_fs.version() }}.
    {%- for role, name in names.items() if name %}
-- {{ role }}: {{ modules.re.sub('[^\\w .-]', '?', modules.re.sub('["`]', '', name))[:longest_name] }}
    {%- endfor %}
{%- endmacro %}
