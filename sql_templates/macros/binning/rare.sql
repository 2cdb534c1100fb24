{# Levels so rare that they may be a person's key, which no saved file or report names. #}

{% macro fewest_named_rows() %}{{ return(20) }}{% endmacro %}

{% macro least_named_percent() %}{{ return(1) }}{% endmacro %}

{# `counts` with each level that is under both limits as (other), as it would follow FROM. A filter can make
   a key common, so the levels among `suspects` go by their rows alone. #}
{% macro without_rare_levels(counts, suspects=[]) -%}
{%- set wfs = warehouse_fs -%}
(
    SELECT feature, kind, lower_cut, upper_cut, class, row_count, weight, copies, highest, is_code,
        CASE WHEN highest IS NULL AND bin IS NOT NULL AND level_rows < {{ wfs.fewest_named_rows() }}
            AND NOT {{ wfs.is_special_bin() }}
            AND (level_rows * 100 < feature_rows * {{ wfs.least_named_percent() }}
                {%- for text in suspects if text %}
                OR {{ wfs.position_of('lower(bin)', wfs.text(text | lower)) }} > 0
                {%- endfor %})
            THEN '{{ wfs.other_level() }}' ELSE bin END AS bin
    FROM (
        SELECT *, sum(row_count) OVER (PARTITION BY feature, bin) AS level_rows,
            sum(copies * row_count) OVER (PARTITION BY feature) AS feature_rows
        FROM {{ counts }}
        WHERE NOT is_code
    ) AS sized
) AS pooled
{%- endmacro %}
