"""The experiments of Akinduko and of Haripriya, and how their results compare with ours."""
