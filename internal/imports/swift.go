package imports

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/guard"
)

const swiftFrameworks = "" +
	" Swift Foundation FoundationEssentials FoundationNetworking Dispatch Combine Observation Synchronization os OSLog" +
	" SwiftUI UIKit AppKit Cocoa WatchKit WebKit SwiftData CoreData CoreGraphics CoreFoundation CoreLocation" +
	" AVFoundation Security Network CryptoKit Darwin Glibc Musl WinSDK XCTest Testing PackageDescription "

var (
	swiftTarget = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\.(?:target|executableTarget|testTarget|macro)\(\s*name:\s*"([^"]+)"`)
	})
	swiftTargetPath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bpath:\s*"([^"]+)"`) })
)

// swiftModules returns the directory of each module that a Package.swift in the tree describes.
func (r *Resolver) swiftModules() map[string]string {
	return *remember(r, "swift modules", "", func(modules *map[string]string) {
		*modules = map[string]string{}
		for _, manifest := range r.Named("Package.swift") {
			text, root := r.read(manifest), path.Dir(manifest)
			targets := swiftTarget().FindAllSubmatchIndex(text, -1)
			for i, target := range targets {
				name, arguments := string(text[target[2]:target[3]]), text[target[1]:]
				if i+1 < len(targets) {
					arguments = text[target[1]:targets[i+1][0]]
				}
				places := []string{"Sources/" + name, "Tests/" + name, "Source/" + name, "Sources"}
				given := swiftTargetPath().FindSubmatch(arguments)
				if given != nil {
					places = []string{string(given[1])}
				}
				for _, place := range places {
					dir := path.Join(root, place)
					if (*modules)[name] == "" && r.hasDir(dir) {
						(*modules)[name] = dir
					}
				}
			}
		}
	})
}

// swiftModuleOf names the module that a file is in. Outside a package it goes
// by Xcode's habit: a target's files are in a directory of its name, beside the project.
func (r *Resolver) swiftModuleOf(file string) string {
	return *remember(r, "swift module", path.Dir(file), func(module *string) {
		nearest := ""
		for name, dir := range r.swiftModules() {
			if guard.Within(dir, file) && (len(dir) > len(nearest) || dir == nearest && name < *module) {
				*module, nearest = name, dir
			}
		}
		if *module != "" {
			return
		}
		below := ""
		for dir := range upFrom(path.Dir(file)) {
			if dir == "." || path.Base(dir) == "Sources" || r.hasXcodeProject(dir) {
				break
			}
			below = dir
		}
		*module = path.Base(below)
	})
}

func (r *Resolver) hasXcodeProject(dir string) bool {
	for _, project := range r.Named("project.pbxproj") {
		if path.Dir(path.Dir(project)) == dir {
			return true
		}
	}
	return false
}

// swift resolves an import to its module's directory.
func (r *Resolver) swift(at request) Resolution {
	module, _, _ := strings.Cut(at.Path, ".")
	if dir, ok := r.swiftModules()[module]; ok {
		return Resolution{Status: Resolved, Dir: dir}
	}
	if listed(swiftFrameworks, module) {
		return Resolution{Status: Standard}
	}
	for _, dir := range r.dirsEndingIn(module) {
		files := r.FilesIn(dir, ".swift")
		if files != nil && r.swiftModuleOf(files[0]) == module {
			return Resolution{Status: Resolved, Dir: dir}
		}
	}
	return Resolution{Status: External}
}
