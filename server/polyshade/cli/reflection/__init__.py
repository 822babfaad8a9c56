"""The formats of `polyshade reflect`. Each module has `render(interface)`."""
