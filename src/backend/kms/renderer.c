#include "backend/kms/renderer.h"

#include <GLES2/gl2.h>
#include <fcntl.h>
#include <unistd.h>

#include "backend/kms/node.h"
#include "base/gpu-family.h"

#define RENDER_PATTERN "/dev/dri/renderD[0-9]*"
#define SLOWLY "drawing in software, which is slow"

static bool may_use(const char *node)
{
	return faccessat(AT_FDCWD, node, R_OK | W_OK, AT_EACCESS) == 0;
}

int renderer_count_nodes(void)
{
	g_autoptr(GPtrArray) nodes = node_list(RENDER_PATTERN);
	int count = 0;
	for (unsigned i = 0; i < nodes->len; i++)
		count += may_use(nodes->pdata[i]);
	return count;
}

static enum gpu_family family(void)
{
	return gpu_family_of((const char *)glGetString(GL_RENDERER));
}

bool renderer_is_a_pis(void)
{
	return family() == GPU_VC4 || family() == GPU_V3D;
}

bool renderer_check(struct error *error)
{
	if (family() != GPU_SOFTWARE || g_getenv("GBM_ALWAYS_SOFTWARE"))
		return true;
	g_autoptr(GPtrArray) nodes = node_list(RENDER_PATTERN);
	struct error cause;
	for (unsigned i = 0; i < nodes->len; i++) {
		int fd = node_open(nodes->pdata[i], O_RDWR, &cause);
		if (fd < 0)
			return error_set(error, SLOWLY ": %s", cause.text);
		close(fd);
	}
	if (nodes->len == 0)
		return error_set(error, SLOWLY ": no GPU in /dev/dri; waiting for one");
	return error_set(error, SLOWLY ": Mesa has no driver for %s", (char *)nodes->pdata[0]);
}
