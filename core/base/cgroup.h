/* The limits that Slurm, systemd or a container set through Linux's control groups. */
#pragma once

/* The tightest of this process's group and those above it, or INFINITY. `root` is "/". */
double wp_cgroup_bytes(const char *root);
double wp_cgroup_processors(const char *root);
