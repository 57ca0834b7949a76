// What a GPU needs. The conventions are those of shim.h.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

char *shim_use_gpu(int index);
char *shim_trim_gpu(int index);
char *shim_upload(void **out, void *host, int index);
void shim_disable_cudnn_attention(void);
char *shim_flash_takes(int *takes, void *qkv, int heads);
char *shim_flash_attention(void **out, void *qkv, void *starts, int longest, int heads, int radius);

#ifdef __cplusplus
}
#endif
