/* A plugin for qemu-user that counts the arm64 instructions of a program's main thread:
 *
 *   qemu-aarch64 -plugin meter.so,out=FILE[,blocks=on] PROGRAM
 *
 * Each METER_REPORT adds a line to FILE: the instructions since the last one, and with `blocks`,
 * OFFSET:STUB:OWN:CALLED for each block of PROGRAM that ran. CALLED is what libraries ran for it,
 * through the PLT entry at STUB, so libraries need no symbols. */
#include "meter.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Version 1 of qemu's plugin interface, whose header Debian does not ship. */
struct tb;
struct insn;
typedef void on_syscall_fn(uint64_t, unsigned, int64_t, uint64_t, uint64_t, uint64_t, uint64_t,
			   uint64_t, uint64_t, uint64_t, uint64_t);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(uint64_t, struct tb *));
void qemu_plugin_register_vcpu_tb_exec_cb(struct tb *, void (*)(unsigned, void *), int, void *);
void qemu_plugin_register_vcpu_syscall_cb(uint64_t id, on_syscall_fn *);
size_t qemu_plugin_tb_n_insns(const struct tb *);
uint64_t qemu_plugin_tb_vaddr(const struct tb *);
struct insn *qemu_plugin_tb_get_insn(const struct tb *, size_t);
const void *qemu_plugin_insn_data(const struct insn *);
uint64_t qemu_plugin_start_code(void);
uint64_t qemu_plugin_end_code(void);
int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv);
int qemu_plugin_version = 1;

#define BR_X17 0xd61f0220 /* ends every PLT entry */

struct block {
	enum { LIBRARY, STUB, PROGRAM } kind;
	bool listed;
	uint64_t offset, length, stub, own, called;
	struct block *next;
};

static FILE *out;
static uint64_t total;
static int pauses;
static bool by_block;
static struct block loader, *caller = &loader, *listed;

static void report(void)
{
	fprintf(out, "%" PRIu64, total);
	total = 0;
	for (; listed; listed = listed->next) {
		fprintf(out, " %" PRIu64 ":%" PRIu64 ":%" PRIu64 ":%" PRIu64, listed->offset,
			listed->stub, listed->own, listed->called);
		listed->own = listed->called = listed->listed = 0;
	}
	fputc('\n', out);
	fflush(out); /* or a forked child would write it again */
}

static void count(unsigned thread, void *length)
{
	if (!thread && !pauses)
		total += (uintptr_t)length;
}

static void count_block(unsigned thread, void *data)
{
	struct block *block = data;
	if (thread || pauses)
		return;
	total += block->length;
	if (block->kind == PROGRAM) {
		caller = block;
		caller->own += block->length;
	} else {
		caller->called += block->length;
		if (block->kind == STUB)
			caller->stub = block->offset;
	}
	if (!caller->listed) {
		caller->listed = true;
		caller->next = listed;
		listed = caller;
	}
}

static void on_translate(uint64_t id, struct tb *tb)
{
	(void)id;
	size_t length = qemu_plugin_tb_n_insns(tb);
	if (!by_block) {
		qemu_plugin_register_vcpu_tb_exec_cb(tb, count, 0, (void *)length);
		return;
	}
	struct block *block = calloc(1, sizeof *block);
	uint64_t at = qemu_plugin_tb_vaddr(tb), start = qemu_plugin_start_code();
	block->length = length;
	if (at >= start && at < qemu_plugin_end_code()) {
		uint32_t last;
		memcpy(&last, qemu_plugin_insn_data(qemu_plugin_tb_get_insn(tb, length - 1)), 4);
		block->kind = last == BR_X17 ? STUB : PROGRAM;
		block->offset = at - start;
	}
	qemu_plugin_register_vcpu_tb_exec_cb(tb, count_block, 0, block);
}

static void on_syscall(uint64_t id, unsigned thread, int64_t number, uint64_t order, uint64_t a2,
		       uint64_t a3, uint64_t a4, uint64_t a5, uint64_t a6, uint64_t a7, uint64_t a8)
{
	(void)id, (void)a2, (void)a3, (void)a4, (void)a5, (void)a6, (void)a7, (void)a8;
	if (thread || number != METER_SYSCALL)
		return;
	if (order == METER_REPORT)
		report();
	else
		pauses += order == METER_PAUSE ? 1 : -1;
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv)
{
	(void)info;
	for (int i = 0; i < argc; i++) {
		if (strncmp(argv[i], "out=", 4) == 0)
			out = fopen(argv[i] + 4, "we");
		by_block |= strcmp(argv[i], "blocks=on") == 0;
	}
	if (!out)
		return fprintf(stderr, "meter: needs out=FILE, and to be able to write it\n"), 1;
	qemu_plugin_register_vcpu_tb_trans_cb(id, on_translate);
	qemu_plugin_register_vcpu_syscall_cb(id, on_syscall);
	return 0;
}
