/* The estimate of a shader's work, mostly by how many sines it finds. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/embedded.h"
#include "gfx/cost.h"

static struct glsl_work work_in(const char *globals, const char *body)
{
	g_autofree char *source = g_strdup_printf(
		"uniform vec4 u;\n%s\nvoid main() { vec4 c = u; %s; gl_FragColor = c; }\n", globals,
		body);
	return glsl_work_of(source);
}

#define assert_sines(globals, body, sines) \
	assert_int_equal(work_in(globals, body).count[GLSL_WAVE], sines)

static void only_what_the_colour_needs_is_counted_and_once(void **state G_GNUC_UNUSED)
{
	assert_sines("", "c = sin(c)", 4);
	assert_sines("", "c = vec4(sin(c).y)", 1);
	assert_sines("", "c = sin(vec4(c.x))", 1);
	assert_sines("", "c.x = sin(u.x) + sin(u.x) * sin(2.0)", 1);
	assert_sines("", "c.xy = sin(u.xy); c.x = 1.0 /* sin(u.z) */", 1);
	assert_sines("float unused(float x) { return sin(x); }", "float y = cos(u.x)", 0);
	assert_int_equal(work_in("", "c.xy = mat2(u) * u.xy").count[GLSL_PLAIN], 6);
}

static void calls_are_followed(void **state G_GNUC_UNUSED)
{
	const char *overloads = "float f(float x); float f(float x) { return sin(x); }"
				"float f(vec2 p) { return f(p.x) + f(p.y); }";
	assert_sines(overloads, "c.x = f(u.x)", 1);
	assert_sines(overloads, "c.x = f(u.xy) + f(u.zw)", 4);
	assert_sines("void f(inout vec2 p) { p = sin(p); }", "f(c.xy); f(c.yz)", 4);
	assert_sines("void f(vec2 p) { p = sin(p); }", "f(c.xy)", 0);
	assert_sines("struct s { vec2 a; };", "s t = s(u.xy); t.a = sin(t.a); c.xy = t.a", 2);
	assert_sines("float f(float x) { if (x < 0.0) return sin(x); return cos(x); }",
		     "c.x = f(c.x)", 2);
}

static void loops_and_branches_count_for_what_can_run(void **state G_GNUC_UNUSED)
{
	assert_sines("const int N = 50;", "for (int i = 0; i < 2 * N; i++) c.x = sin(c.x)", 100);
	assert_sines(
		"",
		"for (float x = 1.; x > 0.; x -= .25) for (int j = 0; j != 3; ++j) c.x = sin(c.x)",
		12);
	assert_sines("", "for (int i = 0; i < 99; i++) { if (i == 5) break; c.x = sin(c.x); }", 5);
	assert_sines("", "for (int i = 0; i < 99; i++) { c.x = sin(c.x); if (c.x < 0.1) break; }",
		     32);
	assert_sines("", "while (c.x < u.y) c.x = sin(c.x)", 8);
	assert_sines("", "if (u.x > 0.0) c.x = sin(c.x); else c.x = cos(c.x)", 2);
	assert_sines("", "if (1 > 2) c = sin(c); else c.x = cos(c.x)", 1);
	assert_sines("", "if (sin(u.x) > 0.0) discard", 1);
}

static void the_preprocessor_is_obeyed(void **state G_GNUC_UNUSED)
{
	assert_sines("#define F(a, b) sin(a) * \\\n cos(b)\n#define G (u.y)",
		     "c.x = F(F(u.x, G), G)", 3);
	const char *choice =
		"#define LEVEL 2\n#ifndef LEVEL\n#define N 1\n#elif LEVEL == 2 && !defined(X)\n"
		"#if 0\n#define N 2\n#else\n#define N 3\n#endif\n#else\n#define N 4\n#endif";
	assert_sines(choice, "for (int i = 0; i < N; i++) c.x = sin(c.x)", 3);
}

static void a_shader_with_no_end_is_heavy_and_does_not_hang(void **state G_GNUC_UNUSED)
{
	const char *squaring = "mat4 m = mat4(u, u, c, c); while (true) m *= m; c *= m";
	assert_in_range(work_in("", squaring).count[GLSL_PLAIN], 100000, 200000);
	assert_true(work_in("", "for (int i = 0; i >= 0; i++) c = sin(c)").count[GLSL_WAVE] >
		    10000);
	assert_true(
		work_in("float f(float x) { return f(sin(x)); }", "c.x = f(c.x)").count[GLSL_WAVE] >
		10);
}

static void append_with_includes(GString *out, const struct embedded_file *file, GPtrArray *seen)
{
	if (g_ptr_array_find(seen, file, NULL))
		return;
	g_ptr_array_add(seen, (void *)file);
	g_auto(GStrv) parts = g_regex_split_simple("#include \"(.*)\"", file->bytes, 0, 0);
	for (int i = 0; parts[i]; i++) {
		if (i % 2)
			append_with_includes(out, embedded_find(embedded_shaders, parts[i]), seen);
		else
			g_string_append(out, parts[i]);
	}
}

static int estimate(const struct board *board, const struct embedded_file *shader)
{
	g_autoptr(GString) source = g_string_new(NULL);
	g_autoptr(GPtrArray) seen = g_ptr_array_new();
	append_with_includes(source, shader, seen);
	return board_estimate(board, source->str);
}

static void most_built_in_shaders_come_near_the_real_compilers_counts(void **state G_GNUC_UNUSED)
{
	for (const char *const *name = (const char *const[]){"pi3", "pi4", NULL}; *name; name++) {
		int all = 0, near = 0;
		for (const struct embedded_file *file = embedded_shaders; file->name; file++) {
			int real = board_recall(board_find(*name), file->name, false);
			all += real > 0;
			near += real > 0 &&
				abs(estimate(board_find(*name), file) - real) <= real / 3;
		}
		assert_true(all >= 20);
		assert_in_range(near, all * 3 / 4, all);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_what_the_colour_needs_is_counted_and_once),
		cmocka_unit_test(calls_are_followed),
		cmocka_unit_test(loops_and_branches_count_for_what_can_run),
		cmocka_unit_test(the_preprocessor_is_obeyed),
		cmocka_unit_test(a_shader_with_no_end_is_heavy_and_does_not_hang),
		cmocka_unit_test(most_built_in_shaders_come_near_the_real_compilers_counts),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
