{# Cuts that the user set for some of a job's features (`job.cuts`). Those are counted under them, apart from
   the others, whose bins are fitted. #}

{# The fields that make a job count only the features that have such cuts, or only the others. #}
{% macro hand_cut_fields(job, are_cut) %}
    {%- set wfs, given, columns = warehouse_fs, {}, [] -%}
    {%- for name, cuts in job.cuts.items() -%}
        {%- do given.update({name: wfs.plain_bins(cuts | sort)}) -%}
    {%- endfor -%}
    {%- set binning = wfs.plain_binning(given) -%}
    {%- for column in job.columns if job.long or (column.name in job.cuts) == are_cut -%}
        {%- do columns.append(wfs.as_binned(column, binning) if are_cut and not job.long else column) -%}
    {%- endfor -%}
    {%- set fields = {'columns': columns, 'binning': binning if are_cut else none, 'where': job.where} -%}
    {%- if job.long -%}
        {%- set chosen = ('' if are_cut else 'NOT ') ~ wfs.is_among(wfs.long_name(job), job.cuts) -%}
        {%- do fields.update(where=wfs.condition(job.where) ~ ' AND ' ~ chosen if job.where else chosen) -%}
    {%- endif -%}
    {{ return(fields) }}
{% endmacro %}

{# A job, as the one or two that an engine must count. #}
{% macro counted_apart(job) %}
    {%- if not job.cuts %}{{ return([job]) }}{% endif -%}
    {%- set parts = [] -%}
    {%- for are_cut in [false, true] -%}
        {%- do parts.append(warehouse_fs.revised(job, **warehouse_fs.hand_cut_fields(job, are_cut))) -%}
    {%- endfor -%}
    {{ return(parts | selectattr('columns') | list) }}
{% endmacro %}
