@echo off
rem Double-click to set up and start Pyramid Companion. Arguments go to `pyramids`.
setlocal
title Pyramid Companion
pushd "%~dp0"
if not exist scripts\start.py (
  echo Extract the whole zip file first, then double-click this file in the extracted folder.
  goto failed
)
echo Starting Pyramid Companion. Keep this window open while you play.

set "RUNNER=py"
py -c "import ensurepip" >nul 2>&1 && goto start
set "RUNNER=python"
python -c "import ensurepip" >nul 2>&1 && goto start

set "RUNNER=uv run"
set "UV_UNMANAGED_INSTALL=%CD%\.uv\Scripts"
set "PATH=%UV_UNMANAGED_INSTALL%;%PATH%"
where /q uv && goto start
echo Fetching uv, which installs Python and the libraries.
powershell -NoProfile -ExecutionPolicy Bypass -Command "Invoke-RestMethod https://astral.sh/uv/install.ps1 | Invoke-Expression"
where /q uv && goto start
echo uv could not be downloaded. Check the internet connection, or install Python from python.org.
goto failed

:start
%RUNNER% scripts\start.py %* && exit /b 0

:failed
echo Pyramid Companion stopped, for the reason above. docs\troubleshooting.md has more help.
pause
exit /b 1
