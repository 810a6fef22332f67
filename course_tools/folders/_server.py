"""JupyterLab's server, set up so that the user's own Jupyter config can't stop or misdirect it."""

import os
import secrets
from copy import deepcopy
from typing import Any

from jupyter_server import serverapp
from jupyterlab.labapp import LabApp
from traitlets import import_item
from traitlets.config import Config

from course_tools.folders.jupyter import before_saving

FOLDER_SETTINGS = {"root_dir", "notebook_dir"}
# Config files were written for other work, so these come from the command line alone. They go by
# name, since a setting on a subclass, or under its old NotebookApp key, would beat our own.
_NOT_FROM_FILES = {
    # What opens.
    *FOLDER_SETTINGS,
    *("preferred_dir", "default_url", "file_to_run", "hide_globs"),
    # Where it listens.
    *("ip", "sock", "port_retries", "base_url", "custom_display_url"),
    *("certfile", "keyfile", "client_ca", "ssl_options"),
    # Who gets in.
    *("token", "password", "hashed_password", "password_required", "disable_check_xsrf"),
    *("allow_origin", "allow_origin_pat", "allow_credentials", "allow_remote_access"),
    # Which Python runs a cell.
    *("kernel_cmd", "default_kernel_name", "allowed_kernelspecs", "whitelist"),
    *("ensure_native_kernel", "url"),  # the second is a kernel gateway's
    # An extension of another environment is missing from this one.
    "reraise_server_extension_failures",
}
_UNWANTED_PLUGINS = [
    # Even with no news to fetch, this would greet the learner by asking about it.
    "@jupyterlab/apputils-extension:announcements",
    # Installing nbgrader brings these. Their menus and buttons are of no use in a working folder.
    *("@jupyter/nbgrader", "@jupyter-notebook/lab-extension"),
]


class ServerApp(serverapp.ServerApp):
    """It keeps its parent's name, since Jupyter files its settings by the name of the class."""

    def update_config(self, config: Config) -> None:
        """Every config file reaches the server through here, an extension's too."""
        typed = [setting for section in _sections(self.cli_config) for setting in section.items()]
        config = deepcopy(config)
        for section in _sections(config):
            for name, value in list(section.items()):
                if (name, value) not in typed and not self._inherits(name, value):
                    del section[name]
        config.merge(self.cli_config)
        super().update_config(config)

    def _inherits(self, name: str, value: object) -> bool:
        if name.endswith("_save_hook") and isinstance(value, str):
            try:
                import_item(value)
            except ImportError:
                self.log.warning("Your %s, %s, is not installed here: it won't run.", name, value)
                return False
        return name not in _NOT_FROM_FILES and not name.endswith("_class")

    def init_server_extensions(self) -> None:
        """nbgrader's would look for a course of its own, and log an error."""
        self.jpserver_extensions = {
            name: on and not name.startswith("nbgrader.")
            for name, on in self.jpserver_extensions.items()
        }
        super().init_server_extensions()

    def init_configurables(self) -> None:
        super().init_configurables()
        self.contents_manager.register_pre_save_hook(before_saving)  # type: ignore[no-untyped-call]
        self.tornado_settings["page_config_hook"] = _without_plugins
        typed = any("token" in section for section in _sections(self.cli_config))
        if not (self.identity_provider.auth_enabled or typed):  # an empty JUPYTER_TOKEN_FILE
            self.identity_provider.token = secrets.token_hex(24)
            self.identity_provider.token_generated = True


def serve(options: list[str]) -> None:
    """Run JupyterLab with these command-line options, until it is shut down."""
    os.environ.pop("JUPYTER_GATEWAY_URL", None)  # or the cells would run on another computer
    LabApp.serverapp_class = ServerApp
    LabApp.initialize_server(options).start()


def _sections(config: Config) -> list[Config]:
    """Those inside others too, as in `c.ServerApp.FileContentsManager.root_dir`."""
    inner = [value for value in config.values() if isinstance(value, Config)]
    return [config, *(section for value in inner for section in _sections(value))]


def _without_plugins(handler: object, page: dict[str, Any]) -> dict[str, Any]:
    return page | {"disabledExtensions": [*page.get("disabledExtensions", []), *_UNWANTED_PLUGINS]}
