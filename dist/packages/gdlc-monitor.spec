# scripts/package has laid out the files. They go in as they are, with nothing of this machine.
%global __os_install_post %{nil}
%global debug_package %{nil}
%global _build_id_links none
%global _buildhost localhost
%global _binary_filedigest_algorithm 8
%global _binary_payload w9.gzdio
%global source_date_epoch_from_changelog 0
%global use_source_date_epoch_as_buildtime 1
%global clamp_mtime_to_source_date_epoch 1

Name: gdlc-monitor
Version: %{gdlc_version}
Release: 1
Summary: Tells a coding agent the next step on its pull requests
License: MIT AND curl AND MPL-2.0
AutoReqProv: no
Suggests: git, gh

%description
A plugin for Claude Code that polls GitHub, and two static, sandboxed programs.
Nothing runs until a user registers /usr/lib/gdlc-monitor with the agent.

%install
cp -a %{_topdir}/root/usr %{buildroot}

%files -f %{_topdir}/links
%defattr(-,root,root,-)
/usr/lib/gdlc-monitor
