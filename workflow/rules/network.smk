include: "network_files.smk"
