"""The running application: the worker thread, the camera, the services and the snapshots."""
