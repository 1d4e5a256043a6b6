{# The standard normal distribution, which no warehouse has in common. #}

{# Horner's rule; the coefficients start at the constant. #}
{% macro polynomial(x, coefficients) -%}
    {%- for coefficient in coefficients[:-1] %}({{ coefficient }} + {{ x }} * {% endfor -%}
    {{ coefficients[-1] }}{{ ')' * (coefficients | length - 1) }}
{%- endmacro %}

{# Wichura (1988), algorithm AS 241, as in R's qnorm. For a float p between 1e-11 and 1 - 1e-11. #}
{% macro normal_quantile(p) -%}
    {%- set q = '((' ~ p ~ ') - 0.5)' -%}
    {%- set central = '(0.180625 - ' ~ q ~ ' * ' ~ q ~ ')' -%}
    {%- set tail = '(sqrt(-ln(0.5 - abs' ~ q ~ ')) - 1.6)' -%}
    case
        when abs{{ q }} <= 0.425
            then {{ q }} * {{ clinical_eval.polynomial(central, [
                3.387132872796366608, 133.14166789178437745, 1971.5909503065514427, 13731.693765509461125,
                45921.953931549871457, 67265.770927008700853, 33430.575583588128105, 2509.0809287301226727,
            ]) }} / {{ clinical_eval.polynomial(central, [
                1, 42.313330701600911252, 687.1870074920579083, 5394.1960214247511077,
                21213.794301586595867, 39307.89580009271061, 28729.085735721942674, 5226.495278852545925,
            ]) }}
        else sign{{ q }} * {{ clinical_eval.polynomial(tail, [
                1.42343711074968357734, 4.6303378461565452959, 5.7694972214606914055, 3.64784832476320460504,
                1.27045825245236838258, 0.24178072517745061177, 0.0227238449892691845833, 7.7454501427834140764e-4,
            ]) }} / {{ clinical_eval.polynomial(tail, [
                1, 2.05319162663775882187, 1.6763848301838038494, 0.68976733498510000455,
                0.14810397642748007459, 0.0151986665636164571966, 5.475938084995344946e-4, 1.05075007164441684324e-9,
            ]) }}
    end
{%- endmacro %}

{# Both tails beyond a float z. Hart (1968), as given by West (2005); 0 where a double would underflow. #}
{% macro two_sided_p(z) -%}
    {%- set x = 'abs(' ~ z ~ ')' -%}
    case
        when {{ x }} > 37 then 0
        when {{ x }} < 1e-16 then 1
        when {{ x }} < 7.07106781186547
            then 2 * exp(-{{ x }} * {{ x }} / 2) * {{ clinical_eval.polynomial(x, [
                220.206867912376, 221.213596169931, 112.079291497871, 33.912866078383,
                6.37396220353165, 0.700383064443688, 0.0352624965998911,
            ]) }} / {{ clinical_eval.polynomial(x, [
                440.413735824752, 793.826512519948, 637.333633378831, 296.564248779674,
                86.7807322029461, 16.064177579207, 1.75566716318264, 0.0883883476483184,
            ]) }}
        else 2 * exp(-{{ x }} * {{ x }} / 2) / 2.506628274631
            / ({{ x }} + 1 / ({{ x }} + 2 / ({{ x }} + 3 / ({{ x }} + 4 / ({{ x }} + 0.65)))))
    end
{%- endmacro %}

{# Student's t for the level of z: exact for 1 and 2 degrees of freedom, else Abramowitz and Stegun 26.7.5. #}
{% macro t_quantile(z, level, freedom) -%}
    {%- set square = '(' ~ z ~ ' * ' ~ z ~ ')' -%}
    case
        when {{ freedom }} = 1 then tan(acos({{ clinical_eval.as_float(0) }}) * {{ level }})
        when {{ freedom }} = 2 then {{ level }} * sqrt(2 / (1 - {{ level }} * {{ level }}))
        when {{ freedom }} > 2 then {{ z }} * (
            1 + {{ clinical_eval.polynomial(square, [1, 1]) }} / (4 * ({{ freedom }}))
            + {{ clinical_eval.polynomial(square, [3, 16, 5]) }} / (96 * power({{ freedom }}, 2))
            + {{ clinical_eval.polynomial(square, [-15, 17, 19, 3]) }} / (384 * power({{ freedom }}, 3))
            + {{ clinical_eval.polynomial(square, [-945, -1920, 1482, 776, 79]) }} / (92160 * power({{ freedom }}, 4))
        )
    end
{%- endmacro %}
